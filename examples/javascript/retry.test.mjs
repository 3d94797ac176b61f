// Start `mockapi serve hosttracker`, then run `node --test examples/javascript/retry.test.mjs`.

import assert from "node:assert/strict";
import { describe, it } from "node:test";

import { createClient } from "./client.mjs";
import { createSandbox, url } from "./sandbox.mjs";

describe("the client", { concurrency: true }, () => {
  it("waits out a minute, through its sleep hook", async (t) => {
    const sandbox = await createSandbox(t, { now: "2030-01-01T00:00:00Z" });
    await sandbox.setUsage({ limit: "read_per_minute", remaining: 0 });
    const get = createClient({ url, token: sandbox.token, sleep: sandbox.sleep });

    await get("/monitor");

    assert.deepEqual(await sandbox.statuses(), [429, 200]);
    assert.equal(await sandbox.now(), "2030-01-01T00:01:00Z");
    assert.deepEqual(await sandbox.failures(), []);
  });

  it("really sleeps through a window that is cut to a second", async (t) => {
    const sandbox = await createSandbox(t);
    await sandbox.setUsage({ limit: "read_per_minute", remaining: 0, resets_in: 1, on_next_call: true });
    const get = createClient({ url, token: sandbox.token });

    await get("/monitor");

    assert.deepEqual(await sandbox.statuses(), [429, 200]);
    assert.deepEqual(await sandbox.failures(), []);
  });

  it("does not retry a spent month", async (t) => {
    const sandbox = await createSandbox(t, { plan: "trial", now: "2030-01-01T00:00:00Z" });
    await sandbox.setUsage({ limit: "read_per_month", remaining: 0 });
    const get = createClient({ url, token: sandbox.token, sleep: sandbox.sleep });

    await assert.rejects(get("/monitor"), { code: "quota_exceeded" });

    assert.deepEqual(await sandbox.statuses(), [429]);
  });

  it("outlasts an outage", async (t) => {
    const sandbox = await createSandbox(t, { now: "2030-01-01T00:00:00Z" });
    await sandbox.inject({ error: "service_unavailable", retry_after: 30, times: 2 });
    const get = createClient({ url, token: sandbox.token, sleep: sandbox.sleep });

    await get("/monitor");

    assert.deepEqual(await sandbox.statuses(), [503, 503, 200]);
    assert.deepEqual(await sandbox.failures(), []);
  });
});
