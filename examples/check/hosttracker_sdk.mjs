// npm install --prefix examples/check
// mockapi check hosttracker -- node examples/check/hosttracker_sdk.mjs
import { HostTracker, HostTrackerError, paginate } from '@hosttracker/sdk';

const client = new HostTracker({ baseUrl: process.env.MOCKAPI_URL, token: process.env.MOCKAPI_TOKEN });
const actions = {
  read: () => client.account.getAccount(),
  write: () => client.monitors.createMonitor({ body: { type: 'http', url: 'https://new.example.org' } }),
  list: async () => {
    for await (const monitor of paginate(client.monitors.listMonitor)) console.log(monitor.id);
  },
};
try {
  await actions[process.env.MOCKAPI_ACTION]();
} catch (error) {
  if (!(error instanceof HostTrackerError)) throw error;
  console.log(error.message);
  process.exitCode = 3;
}
