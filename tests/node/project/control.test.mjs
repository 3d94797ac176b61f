import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { ControlError, launch, Server, sandbox } from "mockapi-testing";

const site = { type: "http", url: "https://a.example.com" };
const send = (api, method, path, body, token = api.token) =>
  fetch(api.url + path, {
    method,
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
const ping = async (api, token) => (await send(api, "GET", "/ping", undefined, token)).status;

test("plans, counters and tokens", async () => {
  await using api = await sandbox(new URL("mock.yaml", import.meta.url), { from: "spent" });
  assert.equal(await ping(api), 429);
  await api.setPlan("pro");
  await api.setUsage({ limit: "burst", remaining: 7 });
  assert.deepEqual((await api.usage("burst")).map((it) => [it.allow, it.remaining]), [[600, 7]]);
  const token = await api.mintToken({ expires_at: new Date(Date.now() + 60_000) });
  assert.equal(await ping(api, token), 200);
  assert.equal((await api.expireTokens({ token })).length, 1);
  await api.revokeTokens({ token: api.token });
  assert.deepEqual((await api.listTokens()).map((it) => it.state), ["revoked", "expired"]);
  assert.deepEqual((await api.requests({ failed: true })).map((it) => it.id), [1]);
});

test("faults", async () => {
  await using api = await sandbox("mock.yaml");
  await api.inject({ hold: true });
  const held = ping(api);
  while (!(await api.faults())[0].held);
  await api.release();
  assert.equal(await held, 200);
  await api.inject("rate_limited", { times: null });
  await api.clearFaults();
  assert.equal(await ping(api), 200);
});

test("records, stubs and recorded calls", async () => {
  await using api = await sandbox({ records: { monitors: 1 } });
  assert.equal((await api.collections()).find((it) => it.name === "monitors").count, 1);
  await api.setRecords("monitors", []);
  await send(api, "POST", "/monitor", site);
  assert.deepEqual((await api.records("monitors")).map((it) => it.url), [site.url]);
  assert.ok((await api.caps()).some((it) => it.used === 1));

  await api.stub({ method: "GET", path: "/monitor" }, { body: { data: [] } });
  assert.deepEqual((await (await send(api, "GET", "/monitor")).json()).data, []);
  assert.deepEqual((await api.stubs()).map((it) => it.hits), [1]);
  await api.clearStubs();
  assert.deepEqual(await api.stubs(), []);

  assert.deepEqual(await api.assertCalled("createMonitor", { body: site, times: 1 }), [await api.request(1)]);
  await assert.rejects(api.assertCalled({ body: { type: "ping" } }), {
    name: "AssertionError",
    message: /body\.type is "http", not "ping"/,
  });
});

test("webhooks, with a retry on the sandbox's clock", async () => {
  const statuses = [500, 204];
  await using receiver = createServer((_, response) => response.writeHead(statuses.shift()).end());
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  await using api = await sandbox("mock.yaml");
  await api.subscribe(`http://127.0.0.1:${receiver.address().port}/`);

  assert.match((await api.sendEvent("pinged")).headers["webhook-signature"], /^v1,/);
  await api.deliveries({ settled: true });
  await api.clock.advance({ hours: 1 });

  const [{ attempts }] = await api.deliveries({ settled: true });
  assert.deepEqual(attempts.map((it) => it.status), [500, 204]);
  await api.clearWebhooks();
  assert.deepEqual(await api.webhooks(), []);
});

test("drift, with another mock as the upstream", async () => {
  await using real = await sandbox("mock.yaml");
  const upstream_header = { Authorization: `Bearer ${real.token}` };
  await using api = await sandbox("api.yaml", { upstream: real.url, upstream_header });
  await assert.rejects(api.assertNoDrift(), /No answer came from an upstream/);
  await real.stub("ping", { status: 203, unchecked: true, times: 1 });
  await ping(api);
  await assert.rejects(api.assertNoDrift(), /ping 203: .* \(#1\)/);
  assert.equal((await api.drift()).length, 1);
  await api.clearDrift();
  await ping(api);
  await api.assertNoDrift();
});

test("a server of one's own, until it is closed", async () => {
  await using server = await launch("api.yaml", { limit: ["2/minute", "5/day"], strict_auth: true, watch: false });
  const api = await new Server(`${server.url}/`).existing();
  assert.deepEqual([await ping(api, "a-strangers"), await ping(api)], [401, 200]);
  assert.deepEqual((await api.usage()).map((it) => it.allow), [2, 5]);
  assert.deepEqual([(await server.document()).info.title, (await server.profile()).title], ["Pings", "Pings"]);
  assert.deepEqual(await server.health(), { status: "ok" });
  await server.close();
  await assert.rejects(server.health(), { code: /ECONNREFUSED|ECONNRESET/ });
});

test("mistakes are named", async (t) => {
  await assert.rejects(sandbox("mock.yaml", { plan: "gold" }), (it) => it instanceof ControlError && it.status === 422);
  await assert.rejects(sandbox("mock.yaml", { pageSize: 2 }), /Did you mean "page_size"/);
  await assert.rejects(sandbox("gone.yaml"), /mockapi did not start\. .*gone\.yaml/);
  await using api = await sandbox("mock.yaml");
  await assert.rejects(api.clock.advance({ weeks: 1 }), /no weeks/);

  const { PATH } = process.env;
  t.after(() => {
    delete process.env.MOCKAPI_URL;
    process.env.PATH = PATH;
  });
  process.env.PATH = import.meta.dirname;
  await assert.rejects(sandbox("newsfeed"), /no mockapi on PATH.*pip install \/path\/to\/mockapi/s);
  process.env.MOCKAPI_URL = "localhost:8000";
  await assert.rejects(sandbox("newsfeed"), /Write it like http:/);
  process.env.MOCKAPI_URL = api.url;
  await using running = await sandbox("mock.yaml");
  assert.equal(running.url, api.url);
});
