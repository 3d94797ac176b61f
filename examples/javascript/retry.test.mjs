// With `mockapi` on PATH, run `npm install` and `npm test` in this folder.

import assert from "node:assert/strict";
import { afterEach, beforeEach, describe, test } from "node:test";
import { sandbox } from "mockapi-testing";
import { Client } from "./client.mjs";

test("waits out a minute", async () => {
  await using api = await sandbox("hosttracker", { plan: "trial", now: "2030-01-01T00:00:00Z" });
  await api.inject("rate_limited", { retry_after: 60 });
  await new Client({ baseUrl: api.url, token: api.token }).listMonitors(); // returns in milliseconds
  await api.assertWellBehaved();
});

test("does not retry a spent month", async () => {
  await using api = await sandbox("hosttracker", { plan: "trial" });
  const client = new Client({ baseUrl: api.url, token: api.token });
  await api.setUsage("read_per_month", { remaining: 0 });

  await assert.rejects(client.listMonitors(), { code: "quota_exceeded" });
  await api.clock.advance({ days: 30 });
  await client.listMonitors();

  await api.assertCalled("listMonitor", { times: 2 });
});

test("passes its filter on, and reads the answer", async () => {
  await using api = await sandbox("hosttracker");
  await api.stub("listMonitor", { body: { data: [] } });

  assert.deepEqual(await new Client({ baseUrl: api.url, token: api.token }).listMonitors({ limit: 5 }), []);

  await api.assertCalled("listMonitor", { query: { limit: 5 }, times: 1 });
});

test("outlasts an outage", async () => {
  await using api = await sandbox("hosttracker", { now: "2030-01-01T00:00:00Z" });
  await api.inject("service_unavailable", { retry_after: 30, times: 2 });

  await new Client({ baseUrl: api.url, token: api.token }).listMonitors();

  assert.equal(new Date().toISOString(), "2030-01-01T00:01:00.000Z");
});

describe("with hooks", () => {
  let api;
  beforeEach(async () => {
    api = await sandbox("hosttracker", { records: { monitors: 2 } });
  });
  afterEach(() => api.close());

  test("lists the monitors", async () => {
    assert.equal((await new Client({ baseUrl: api.url, token: api.token }).listMonitors()).length, 2);
  });
});
