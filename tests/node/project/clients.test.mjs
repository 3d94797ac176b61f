// Published clients, each with its own time-out far shorter than the wait that it is told of.

import assert from "node:assert/strict";
import { test } from "node:test";
import { HostTracker } from "@hosttracker/sdk";
import axios from "axios";
import axiosRetry from "axios-retry";
import got from "got";
import ky from "ky";
import { sandbox } from "mockapi-testing";
import OpenAI from "openai";

const now = "2030-03-01T09:00:00Z";
const headers = (api) => ({ Authorization: `Bearer ${api.token}` });
const chat = (api) => new OpenAI({ baseURL: `${api.url}/v1`, apiKey: api.token, timeout: 20_000 }).chat.completions;

const CLIENTS = {
  ky: ["mock.yaml", 3600, (api) => ky(`${api.url}/ping`, { headers: headers(api), timeout: 20_000 }).json()],
  got: [
    "mock.yaml",
    3600,
    (api) => {
      const patience = { timeout: { request: 20_000 }, retry: { maxRetryAfter: 3_600_000 } };
      return got(`${api.url}/ping`, { headers: headers(api), ...patience }).json();
    },
  ],
  "axios-retry": [
    "mock.yaml",
    3600,
    (api) => {
      const client = axios.create({ headers: headers(api), timeout: 20_000, proxy: false });
      axiosRetry(client, { retryDelay: axiosRetry.exponentialDelay, shouldResetTimeout: true });
      return client.get(`${api.url}/ping`);
    },
  ],
  "@hosttracker/sdk": [
    "hosttracker",
    60,
    (api) => new HostTracker({ baseUrl: api.url, token: api.token, timeout: 20_000 }).monitors.listMonitor(),
  ],
  openai: ["chat.yaml", 59, (api) => chat(api).create({ model: "small", messages: [] })],
};

for (const [name, [target, wait, call]] of Object.entries(CLIENTS)) {
  test(`${name} waits out ${wait} s, and is not timed out by the jump`, { timeout: 15_000 }, async () => {
    await using api = await sandbox(target, { now });
    await api.inject("rate_limited", { retry_after: wait, delay: 0.02 });
    await api.inject({ delay: 0.02 });

    await call(api);

    const [refusal, answer, ...rest] = await api.requests();
    assert.deepEqual([refusal.status, answer.status, rest], [429, 200, []]);
    const waited = (Date.now() - Date.parse(now)) / 1000;
    assert.ok(wait <= waited && waited <= wait * 1.2, `${waited} s`); // axios-retry adds up to a fifth
    await api.assertWellBehaved();
  });
}

test("openai reads a slow stream to its end while another caller sleeps", async () => {
  await using api = await sandbox("chat.yaml", { now });
  await api.inject({ after_events: 2, delay: 0.05 });
  const sleeping = new Promise((resolve) => setTimeout(resolve, 3_600_000));

  const stream = chat(api).stream({ model: "small", messages: [] }, { signal: AbortSignal.timeout(20_000) });

  // The SDK starts with a `setTimeout` of 0, which in Node takes a millisecond.
  assert.deepEqual([await stream.finalContent(), Date.now()], ["Hello.", Date.parse(now) + 1]);
  await sleeping;
  assert.equal(Date.now(), Date.parse(now) + 3_600_000);
});
