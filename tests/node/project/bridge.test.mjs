import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import http from "node:http";
import { afterEach, beforeEach, describe, test } from "node:test";
import { scheduler, setInterval as every, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { sandbox } from "mockapi-testing";

const now = "2030-03-01T09:00:00Z";
const HOUR = 3_600_000;
const before = { setTimeout, Date, now: Date.now };
const open = (options) => sandbox("mock.yaml", { now, ...options });
const elapsed = () => Date.now() - Date.parse(now);
const headers = (api) => ({ Authorization: `Bearer ${api.token}` });

/** Each gives the status and the body's pieces. */
const TRANSPORTS = {
  async fetch(api, path, signal) {
    const response = await fetch(api.url + path, { headers: headers(api), signal });
    // Node cancels the unread body of a Response that is garbage-collected, so the answer holds on to it.
    return { status: response.status, wait: response.headers.get("Retry-After"), body: response.body, response };
  },
  async "node:http"(api, path, signal) {
    const [response] = await once(http.get(api.url + path, { headers: headers(api), signal }), "response");
    return { status: response.statusCode, wait: response.headers["retry-after"], body: response };
  },
};
const text = async (body) => Buffer.concat(await Array.fromAsync(body)).toString();

test("Node's Timeout has the private members that lib/timers.js uses", () => {
  const callback = () => {};
  const timeout = setInterval(callback, 50);
  const { _onTimeout, _idleTimeout, _idleStart, _repeat, _destroyed } = timeout;
  assert.deepEqual([_onTimeout, _idleTimeout, typeof _idleStart, _repeat, _destroyed], [callback, 50, "number", 50, false]);
  clearInterval(timeout);
  assert.deepEqual([timeout._destroyed, timeout._idleTimeout], [true, -1]);
});

test("every clock reads the sandbox's time, and is put back", async () => {
  {
    await using api = await open();
    const started = performance.now();
    await api.clock.advance({ days: 1 });
    assert.equal(performance.now() - started, 24 * HOUR);
    assert.deepEqual([new Date(), await api.clock.now()], Array(2).fill(new Date("2030-03-02T09:00:00Z")));
    assert.equal(Temporal.Now.instant().toString(), "2030-03-02T09:00:00Z");
    assert.equal(Temporal.Now.plainDateISO("UTC").toString(), "2030-03-02");
    assert.ok(new before.Date(0) instanceof Date && new (class extends Date {})().getUTCFullYear() === 2030);
    await api.reset();
    assert.deepEqual([elapsed(), performance.now() - started], [0, 24 * HOUR]);
    await assert.rejects(api.clock.run(), /real_time/);
  }
  assert.deepEqual({ setTimeout, Date, now: Date.now }, before);
  assert.ok(!Object.hasOwn(performance, "now") && new Date().constructor === before.Date);
});

test("each kind of wait advances the clock by exactly its length", async () => {
  await using api = await open();
  await sleep(HOUR);
  await new Promise((resolve) => before.setTimeout(resolve, HOUR));
  await promisify(setTimeout)(HOUR);
  await scheduler.wait(HOUR);
  let ticks = 0;
  for await (const _ of every(HOUR)) if (++ticks === 3) break;
  assert.deepEqual([elapsed(), +(await api.clock.now())], [7 * HOUR, Date.now()]);
});

test("waits overlap, and end in order at their own times", async () => {
  await using _ = await open();
  const woken = [];
  await Promise.all([HOUR, 200, 60_000, 100].map((it) => sleep(it).then(() => woken.push(elapsed()))));
  assert.deepEqual(woken, [100, 200, 60_000, HOUR]);
});

test("a timer can be cleared or refreshed, and a background interval is left alone", async () => {
  await using _ = await open();
  const fired = [];
  clearTimeout(setTimeout(() => fired.push("cleared"), HOUR));
  using _background = setInterval(() => fired.push("background"), 60_000).unref();
  const watchdog = setTimeout((name) => fired.push([name, elapsed()]), 2 * HOUR, "watchdog");
  await sleep(HOUR);
  watchdog.refresh();
  await sleep(5 * HOUR);
  assert.deepEqual(fired, [["watchdog", 3 * HOUR]]);
});

test("a deadline cuts a longer wait short", async () => {
  await using _ = await open();
  await assert.rejects(sleep(HOUR, null, { signal: AbortSignal.timeout(30_000) }), { name: "AbortError" });
  assert.equal(elapsed(), 30_000);
});

test("moving the clock by hand fires the timers that it passes", async () => {
  await using api = await open();
  const [passed, spared] = [AbortSignal.timeout(HOUR), AbortSignal.timeout(3 * HOUR)];
  await api.clock.advance({ hours: 2 });
  assert.deepEqual([passed.aborted, spared.aborted], [true, false]);
});

test("the clock waits for files, crypto and child processes", async () => {
  await using _ = await open();
  using _deadline = setTimeout(() => {}, HOUR);
  await readFile("mock.yaml");
  await crypto.subtle.digest("SHA-256", Buffer.alloc(100));
  await promisify(execFile)("sleep", ["0.05"]);
  assert.equal(elapsed(), 0);
});

for (const [name, get] of Object.entries(TRANSPORTS)) {
  describe(`over ${name}`, () => {
    async function getPatiently(api, share = 1) {
      for (;;) {
        const { status, wait, body } = await get(api, "/ping");
        await text(body);
        if (status !== 429) return status;
        await sleep(1000 * wait * share);
      }
    }

    test("eight callers wait out one window together", async () => {
      await using api = await open();
      await api.setUsage("burst", { remaining: 0 });
      assert.deepEqual(await Promise.all(Array.from({ length: 8 }, () => getPatiently(api))), Array(8).fill(200));
      assert.equal(elapsed(), 60_000);
      await api.assertWellBehaved();
    });

    test("a caller that retries at once is named", async () => {
      await using api = await open();
      await api.inject("rate_limited", { retry_after: 30 });
      for (let attempt = 0; attempt < 3; attempt++) await text((await get(api, "/ping")).body);
      await assert.rejects(api.assertWellBehaved(), /early-retry.*mockapi timeline:\n#1 .* GET \/ping 429/s);
      await api.assertWellBehaved({ expect: "early-retry" });
    });

    test("and so it is after a set-up that made many calls at once", async () => {
      await using api = await open();
      await Promise.all(Array.from({ length: 4 }, () => getPatiently(api)));
      await api.inject("rate_limited", { retry_after: 30 });
      for (let attempt = 0; attempt < 3; attempt++) await text((await get(api, "/ping")).body);
      await assert.rejects(api.assertWellBehaved(), /early-retry/);
    });

    test("a slow answer or stream outlives its own time-out, while another caller sleeps", async () => {
      await using api = await open();
      await api.inject({ delay: 0.03 });
      const sleeping = sleep(HOUR);
      const { body } = await get(api, "/ticks", AbortSignal.timeout(30_000));
      assert.deepEqual([(await text(body)).match(/data: \d/g), elapsed()], [["data: 1", "data: 2", "data: 3"], 0]);
      await sleeping;
      assert.equal(elapsed(), HOUR);
    });

    test("a reader that sleeps between events moves the clock", async () => {
      await using api = await open();
      let pieces = 0;
      for await (const _ of (await get(api, "/ticks")).body) pieces += await sleep(HOUR, 1);
      assert.equal(elapsed(), pieces * HOUR);
    });

    test("a held answer or a stalled stream times out for real, and the clock goes on afterwards", async () => {
      await using api = await open();
      await api.inject({ hold: true, match: "ping" });
      await api.inject({ hold: true, after_events: 1 });
      await assert.rejects(get(api, "/ping", AbortSignal.timeout(50)));
      await assert.rejects(async () => text((await get(api, "/ticks", AbortSignal.timeout(200))).body));
      await sleep(HOUR);
      assert.deepEqual([elapsed(), +(await api.clock.now())], [HOUR + 250, Date.now()]);
    });

    for (const size of [70_000, 400_000]) {
      test(`an answer of ${size} bytes that nobody reads does not hold the clock`, async () => {
        await using api = await open();
        await api.inject({ status: 502, body: "x".repeat(size) });
        const answer = await get(api, "/ping");
        await sleep(HOUR / 2);
        gc();
        await sleep(HOUR / 2);
        assert.deepEqual([elapsed(), (await text(answer.body)).length], [HOUR, size]);
      });
    }
  });
}

describe("concurrent tests", { concurrency: true }, () => {
  for (const hours of [1, 2, 3]) {
    test(`each has its own clock (${hours})`, async () => {
      await using api = await open();
      for (let nap = 0; nap < 5; nap++) await sleep(hours * HOUR);
      assert.deepEqual([elapsed(), +(await api.clock.now())], [5 * hours * HOUR, Date.now()]);
    });
  }
});

test("two sandboxes of one test keep in step", async () => {
  await using one = await open();
  await using other = await open({ now: "2031-01-01T00:00:00Z" });
  await sleep(HOUR);
  const clocks = [await one.clock.now(), await other.clock.now()];
  assert.deepEqual(clocks, [new Date("2030-03-01T10:00:00Z"), new Date("2031-01-01T01:00:00Z")]);
});

describe("a sandbox that a hook opened", () => {
  let api;
  beforeEach(async () => {
    api = await open();
  });
  afterEach(() => api.close());

  test("is the test's clock", async () => {
    await sleep(HOUR);
    assert.equal(elapsed(), HOUR);
  });
});

test("a long wait that outlives its sandbox does not keep the process alive", async () => {
  const api = await open();
  const timers = [setTimeout(() => {}, HOUR), setTimeout(() => {}, 10)];
  await api.close();
  assert.deepEqual(timers.map((it) => it.hasRef()), [false, true]);
});

test("real_time patches nothing", async () => {
  await using api = await open({ real_time: true });
  assert.deepEqual([Date, (await api.describe()).speed], [before.Date, 1]);
  await assert.rejects(open({ speed: 2 }), /real_time/);
});
