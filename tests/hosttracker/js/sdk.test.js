import assert from "node:assert/strict";
import { test } from "node:test";
import { HostTracker, paginate } from "@hosttracker/sdk";

const baseUrl = process.env.MOCKAPI_URL;
assert.ok(baseUrl, "MOCKAPI_URL is not set");
const site = (name) => ({ type: "http", url: `https://${name}.example.com` });

async function control(path, body) {
  const options = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`${baseUrl}/_mock/sandboxes${path}`, options);
  assert.ok(response.ok, await response.clone().text());
  return response.status === 204 ? null : response.json();
}

async function sandbox(options) {
  const { id, token } = await control("", { now: "2030-03-01T09:00:00Z", ...options });
  return {
    ht: new HostTracker({ baseUrl, token }),
    post: (path, body) => control(`/${id}/${path}`, body),
    statuses: async () => (await control(`/${id}/requests`)).requests.map((it) => it.status),
  };
}

test("a monitor is created, read, paged and deleted", async () => {
  const { ht } = await sandbox();
  const { id } = await ht.monitors.createMonitor({ body: { ...site("a"), interval: 300 } });
  const query = { expand: ["settings", "lastResult"], fields: ["interval", "lastResult"] };
  assert.deepEqual(await ht.monitors.getMonitor({ path: { id }, query }), { id, interval: 300, lastResult: null });
  const ids = new Set();
  for await (const monitor of paginate(ht.monitors.listMonitor, { query: { limit: 1 } })) ids.add(monitor.id);
  assert.equal(ids.size, 4);
  assert.equal((await ht.monitors.deleteMonitor({ path: { id } })).deleted, true);
});

test("a job and a check finish on a frozen clock", async () => {
  const { ht } = await sandbox();
  const sleep = async () => {};
  const { jobId } = await ht.monitors.bulkCreateMonitor({ body: { items: [site("a"), site("b")] } });
  assert.equal((await ht.waitForJob(jobId, { sleep })).summary.created, 2);
  assert.equal((await ht.runCheck(site("a"), { sleep })).state, "done");
});

test("the headers are read, and a spent minute is not retried", async () => {
  const { ht, post, statuses } = await sandbox({ plan: "trial" });
  await post("usage", { limit: "read_per_minute", scope: "monitor:read", remaining: 1 });
  const { meta } = await ht.monitors.listMonitor.withResponse();
  assert.deepEqual([meta.rateLimit.limit, meta.rateLimit.remaining], [10, 0]);
  await assert.rejects(ht.monitors.listMonitor(), { code: "quota_exceeded", status: 429 });
  await post("clock", { advance: 60 });
  await ht.monitors.listMonitor();
  assert.deepEqual(await statuses(), [200, 429, 200]);
});

test("rate_limited and a 503 are retried", async () => {
  const { ht, post, statuses } = await sandbox();
  await post("faults", { error: "rate_limited" });
  await post("faults", { error: "service_unavailable" });
  await ht.monitors.createMonitor({ body: site("a") });
  assert.deepEqual(await statuses(), [429, 503, 201]);
});

test("the monitor cap is a package_limit", async () => {
  const { ht } = await sandbox({ from: "at-cap" });
  await assert.rejects(ht.monitors.createMonitor({ body: site("a") }), { code: "package_limit", status: 403 });
});
