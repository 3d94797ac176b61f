import assert from "node:assert/strict";
import { test } from "node:test";
import { HostTracker, HostTrackerError, assertWebhookSignature, collect, fromDate, pages, paginate } from "@hosttracker/sdk";
import { parseWebhookEvent, toDate, verifyWebhookSignature } from "@hosttracker/sdk";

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
  const { lastResult, ...rest } = await ht.monitors.getMonitor({ path: { id }, query });
  assert.deepEqual([rest, lastResult.state], [{ id, interval: 300 }, "up"]);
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

test("each call that the README shows works", async () => {
  const { ht, post } = await sandbox({ plan: "interrupting" });
  const sleep = async () => {};
  const body = { ...site("home"), name: "Home", locations: { pools: ["allworld"] } };
  await assert.rejects(ht.monitors.createMonitor({ body: { ...body, interval: 5 } }), { code: "invalid_interval" });
  const { id, created } = await ht.monitors.createMonitor({ body: { ...body, interval: 300 } });
  assert.equal(toDate(created).toISOString(), "2030-03-01T09:00:00.000Z");
  const duplicate = await ht.monitors.createMonitor({ body }).catch((error) => error);
  assert.ok(duplicate instanceof HostTrackerError && duplicate.isCode("duplicate_monitor"));
  assert.equal(duplicate.errors[0].existingId, id);

  const url = "https://hooks.example.com";
  const hook = await ht.webhooks.createWebhook({ body: { url, events: ["incident.opened"], scope: { all: true } } });
  const rotated = await ht.webhooks.updateWebhook({ path: { id: hook.id }, body: { secret: { rotate: true } } });
  const delivery = await post("events", { event: "incident.opened", monitor: id });
  const now = created;
  assertWebhookSignature(delivery.headers, delivery.body, [rotated.secret.value, hook.secret.value], { now });
  assert.ok(verifyWebhookSignature(delivery.headers, delivery.body, hook.secret.value, { now }));
  const { incidentId } = parseWebhookEvent(delivery.body).data;
  assert.equal((await ht.incidents.getIncident({ path: { id: incidentId } })).monitorId, id);
  assert.equal((await ht.webhooks.testWebhook({ path: { id: hook.id } })).outcome, "failed");

  assert.equal((await ht.monitors.listMonitor({ query: { limit: 10, state: ["down"] } })).data.length, 1);
  assert.equal((await collect(ht.contacts.listContact, { query: { limit: 200 } })).length, 1);
  for await (const page of pages(ht.monitors.listMonitor, { query: { expand: ["count"] } })) {
    assert.deepEqual([page.count.total, typeof page.syncCursor], [4, "string"]);
  }
  assert.equal((await collect(ht.webhooks.listWebhook)).length, 1);
  assert.equal((await collect(ht.monitors.queryMonitor, { body: { id: [id] } })).length, 1);
  await post("clock", { advance: 3 * 86400 });
  assert.equal((await collect(ht.results.listResult, { query: { monitor: [id] } }, { maxItems: 500 })).length, 500);
  const since = (day) => ht.results.listResult({ query: { from: fromDate(new Date(day)) } });
  await assert.rejects(since("2026-01-01"), { code: "invalid_range" });
  assert.equal((await since("2030-03-01")).data.length, 50);

  const batch = { body: { items: [site("a"), site("b")] }, idempotencyKey: "import-1", timeout: 120_000, maxRetries: 0 };
  const { jobId } = await ht.monitors.bulkCreateMonitor(batch);
  assert.ok((await ht.monitors.bulkCreateMonitor.withResponse(batch)).meta.idempotencyReplayed);
  assert.equal((await ht.waitForJob(jobId, { sleep })).state, "interrupted");
  await ht.jobs.resumeJob({ path: { id: jobId } });
  assert.equal((await ht.waitForJob(jobId, { sleep })).state, "succeeded");
  assert.equal((await ht.runCheck({ ...site("a"), pools: ["allworld"] }, { sleep })).events.length, 6);
});
