// The time bridge: the program's clock becomes a sandbox's, and waiting for a timer moves both.

/** @import { Call } from "./activity.js" */
/** @import { Sandbox } from "./sandbox.js" */
/** @typedef {{ isBridged: boolean, bridge?: Bridge, outer?: Bridge }} Context */

const { AsyncLocalStorage } = require("node:async_hooks");

const { Activity } = require("./activity.js");
const { replaceClocks } = require("./clocks.js");
const { Timekeeper } = require("./timekeeper.js");
const { catchTimers } = require("./timers.js");

const FROZEN = "The clock is frozen while timers move it. For a running one, give the option real_time.";

/** Tests that run concurrently each have the clock of their own sandbox. @type {AsyncLocalStorage<Context>} */
const contexts = new AsyncLocalStorage();
/** @type {Bridge[]} */
const open = [];
/** What is patched and watched while any bridge is open. @type {{ activity: Activity, undo(): void } | undefined} */
let installed;

/** Whatever the caller goes on to do belongs to the sandbox that it is about to open. */
function claimContext(/** @type {boolean} */ isBridged) {
  /** @type {Context} */
  const context = { isBridged, outer: ownBridge() };
  contexts.enterWith(context);
  return context;
}

function ownBridge() {
  const context = contexts.getStore();
  return [context?.bridge, context?.outer].find((it) => it?.keeper.isOpen);
}

/** A sandbox that a hook opened is in no test's context, so the newest stands in. */
function currentBridge() {
  const context = contexts.getStore();
  return ownBridge() ?? (context?.isBridged === false ? undefined : open.at(-1));
}

function install() {
  const activity = new Activity((call) => currentBridge()?.count(call));
  const findKeeper = () => currentBridge()?.keeper;
  const undos = [() => activity.stop(), replaceClocks(findKeeper), catchTimers(findKeeper, activity)];
  return { activity, undo: () => undos.forEach((it) => void it()) };
}

class Bridge {
  /** The calls to the mocked API that have no answer yet. @type {Call[]} */
  #unanswered = [];
  /** @type {Set<import("node:net").Socket>} */
  #sockets = new Set();
  /** For each call, how many had no answer when it began. @type {number[]} */
  #atOnce = [];
  #port;
  #realCall;
  #outer;

  /** @param {Sandbox} sandbox @param {Bridge | undefined} outer was open in the same test, and keeps in step. */
  constructor(sandbox, outer) {
    installed ??= install();
    const { activity } = installed;
    this.#port = new URL(sandbox.url).port;
    this.#realCall = sandbox.call.bind(sandbox);
    this.#outer = outer;
    this.keeper = new Timekeeper(
      sandbox.openedAt,
      (seconds) => this.#advance(seconds),
      () => activity.isAtRest(),
    );
    open.push(this);
  }

  async #advance(/** @type {number} */ seconds) {
    const outer = this.#outer;
    if (outer?.keeper.isOpen) await outer.keeper.move(() => outer.#advance(seconds));
    return this.#realCall("POST", "/clock", { advance: seconds });
  }

  async call(method, path, body) {
    if (method !== "POST" || !["/clock", "/reset"].includes(path)) return this.#realCall(method, path, body);
    if (body?.speed) throw new Error(FROZEN);
    if (path === "/reset") this.#atOnce = [];
    return this.keeper.follow(() => this.#realCall(method, path, body));
  }

  /** @param {Call} call */
  count(call) {
    if (call.port !== this.#port || call.path.startsWith("/_mock/")) return;
    call.request?.once("socket", (socket) => this.#sockets.add(socket));
    this.#unanswered = [...this.#unanswered.filter((it) => !it.isAnswered), call];
    this.#atOnce.push(this.#unanswered.length);
  }

  /** The journal cannot tell a new worker's call from another's early retry. */
  async workers() {
    const workers = this.keeper.mostSleepers;
    const atOnce = this.#atOnce;
    if (atOnce.length === 0 || atOnce.length < (await this.#realCall("GET", "")).calls) return { workers };
    // Those who had finished before anything went wrong made no retry.
    const failures = atOnce.some((it) => it > 1) ? (await this.#realCall("GET", "/requests?failed=true")).requests : [];
    const since = atOnce.slice(atOnce.lastIndexOf(1, (failures[0]?.id ?? 1) - 1));
    return { workers, max_workers: since.reduce((most, it) => Math.max(most, it), workers) };
  }

  close() {
    // An answer that nobody reads would keep the process alive.
    for (const socket of this.#sockets) socket.unref();
    open.splice(open.indexOf(this), 1);
    if (open.length === 0) {
      installed?.undo();
      installed = undefined;
    }
    return this.keeper.close();
  }
}

/** @param {Sandbox} sandbox a frozen one. @param {Context} context */
function bridged(sandbox, context) {
  const bridge = new Bridge(sandbox, context.outer);
  context.bridge = bridge;
  sandbox.call = bridge.call.bind(bridge);
  sandbox.workers = bridge.workers.bind(bridge);
  sandbox.ending.defer(() => bridge.close());
  return sandbox;
}

exports.bridged = bridged;
exports.claimContext = claimContext;
