// Knows whether the program is waiting for anything but a timer: an answer, a file, a child process.

const { subscribe, unsubscribe } = require("node:diagnostics_channel");

/**
 * The kinds of job in Node's thread pool, and the most milliseconds that one is waited for. A synchronous crypto call
 * looks like a job that never ends.
 */
const POOL_JOBS = /** @type {const} */ ([
  [/^FSREQ/, 10_000],
  [/^(?!HTTP).*REQUEST$|^ZLIB$/, 50],
]);
const realNow = () => Number(process.hrtime.bigint()) / 1e6;

/** @typedef {{ path: string, port: string, isAnswered: boolean, isAwaited(): boolean, request?: any }} Call */

class Activity {
  /** @type {Map<object, Call & Record<string, any>>} */
  #calls = new Map();
  /** @type {Set<import("node:child_process").ChildProcess>} */
  #children = new Set();
  /** Until when each is waited for, by its id. @type {Map<number, number>} */
  #jobs = new Map();
  /** @type {Record<string, (message: any) => void>} */
  #channels;

  /** @param {(call: Call) => void} onCall */
  constructor(onCall) {
    const begin = (request, call) => onCall(this.#calls.getOrInsert(request, { isAnswered: false, ...call }));
    const update = (request, members) => Object.assign(this.#calls.get(request) ?? {}, members);
    const end = ({ request }) => {
      update(request, { isAnswered: true });
      this.#calls.delete(request);
    };
    // What has arrived and lies unread is not on its way: nobody means to read it just now.
    this.#channels = {
      "undici:request:create": ({ request }) => {
        begin(request, { path: request.path, port: URL.parse(request.origin)?.port, isAwaited: fetchIsAwaited });
      },
      "undici:client:sendHeaders": ({ request, socket }) => update(request, { socket }),
      "undici:request:headers": ({ request, response: { headers, statusCode } }) => {
        const place = headers.findIndex((it, at) => at % 2 === 0 && `${it}`.toLowerCase() === "content-length");
        if (statusCode >= 200) update(request, { isAnswered: true, left: place < 0 ? NaN : +headers[place + 1] });
      },
      "undici:request:bodyChunkReceived": ({ request, chunk }) => {
        update(request, { left: this.#calls.get(request)?.left - chunk.length });
      },
      "undici:request:trailers": end,
      "undici:request:error": end,
      "http.client.request.created": ({ request }) => {
        const port = `${request.getHeader("host")}`.match(/:(\d+)$/)?.[1] ?? "";
        begin(request, { path: request.path, port, request, isAwaited: httpIsAwaited });
      },
      "http.client.response.finish": ({ request, response }) => update(request, { isAnswered: true, response }),
      "http.client.request.error": end,
      child_process: ({ process: child }) => {
        this.#children.add(child.once("close", () => this.#children.delete(child)));
      },
    };
    for (const [name, listener] of Object.entries(this.#channels)) subscribe(name, listener);
  }

  stop() {
    for (const [name, listener] of Object.entries(this.#channels)) unsubscribe(name, listener);
  }

  /** @param {number} id @param {string} type of an asynchronous resource */
  started(id, type) {
    const patience = POOL_JOBS.find(([kind]) => kind.test(type))?.[1];
    if (patience) this.#jobs.set(id, realNow() + patience);
  }

  /** @param {number} id */
  calledBack(id) {
    this.#jobs.delete(id);
  }

  isAtRest() {
    for (const [key, { request, response }] of this.#calls) {
      if (request?.destroyed || response?.complete) this.#calls.delete(key);
    }
    for (const [id, until] of this.#jobs) if (until < realNow()) this.#jobs.delete(id);
    const active = process.getActiveResourcesInfo();
    const isWaitedFor = (child) => active.includes("ProcessWrap") || (child.exitCode ?? child.signalCode) !== null;
    return !(
      this.#calls.values().some((it) => it.isAwaited()) ||
      this.#children.values().some(isWaitedFor) ||
      active.some((it) => /Req|Immediate/.test(it)) ||
      this.#jobs.size
    );
  }
}

/** @this {Record<string, any>} */
function fetchIsAwaited() {
  return !this.isAnswered || (this.left !== 0 && !this.socket?.readableLength && !this.socket?.destroyed);
}

/** @this {Record<string, any>} */
function httpIsAwaited() {
  return !this.response?.readableLength;
}

exports.Activity = Activity;
