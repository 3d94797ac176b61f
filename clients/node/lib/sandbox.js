// A method for each control call on a sandbox. index.d.ts says what they take and give.

/** @import * as api from "../index.d.ts" */

const { AssertionError } = require("node:assert");

const { ControlError } = require("./control.js");

const TIMELINE = "mockapi timeline";

/** @implements {api.Clock} */
class Clock {
  #sandbox;

  /** @param {Sandbox} sandbox */
  constructor(sandbox) {
    this.#sandbox = sandbox;
  }

  async now() {
    return new Date((await this.#sandbox.call("GET", "/clock")).now);
  }

  async advance(length) {
    const { seconds = 0, minutes = 0, hours = 0, days = 0, ...rest } = isObject(length) ? length : { seconds: length };
    const [unknown] = Object.keys(rest);
    if (unknown) throw new TypeError(`A length has seconds, minutes, hours and days, but no ${unknown}.`);
    return this.change({ advance: seconds + 60 * minutes + 3600 * hours + 86_400 * days });
  }

  set(now) {
    return this.change({ now });
  }

  run(speed = 1) {
    return this.change({ speed });
  }

  freeze() {
    return this.change({ speed: 0 });
  }

  async change(members) {
    return new Date((await this.#sandbox.call("POST", "/clock", members)).now);
  }
}

/** @implements {api.Sandbox} */
class Sandbox {
  /** What else ends with the sandbox, last first. */
  ending = new AsyncDisposableStack();

  /** @param {api.Server} server @param {any} described */
  constructor(server, described) {
    this.server = server;
    this.url = server.url;
    this.id = described.id;
    this.token = described.token;
    this.tokens = described.tokens;
    this.openedAt = described.now;
    this.clock = new Clock(this);
    this.ending.defer(() => this.call("DELETE", "").catch(unlessGone));
  }

  call(method, path, body) {
    return this.server.call(method, `/sandboxes/${encodeURIComponent(this.id)}${path}`, body);
  }

  close() {
    return this.ending.disposeAsync();
  }

  delete() {
    return this.close();
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }

  describe() {
    return this.call("GET", "");
  }

  async reset() {
    await this.call("POST", "/reset");
  }

  setPlan(plan) {
    return this.updateAccount({ plan });
  }

  async updateAccount(members) {
    await this.call("PATCH", "/account", members);
  }

  async mintToken(options = {}) {
    return (await this.call("POST", "/tokens", options)).token;
  }

  async listTokens() {
    return (await this.call("GET", "/tokens")).tokens;
  }

  async expireTokens(which = {}) {
    return (await this.call("POST", "/tokens/expire", which)).tokens;
  }

  async revokeTokens(which = {}) {
    return (await this.call("POST", "/tokens/revoke", which)).tokens;
  }

  async usage(limit, scope) {
    const { counters } = await this.call("GET", "/usage");
    return counters.filter((it) => it.limit === (limit ?? it.limit) && it.scope === (scope ?? it.scope));
  }

  async caps() {
    return (await this.call("GET", "/usage")).caps;
  }

  async setUsage(limit, options) {
    await this.call("POST", "/usage", { ...named("limit", limit), ...options });
  }

  async inject(error, options) {
    const fault = { ...named("error", error), ...options };
    await this.call("POST", "/faults", { ...fault, match: named("operation", fault.match) });
  }

  async faults() {
    return (await this.call("GET", "/faults")).faults;
  }

  release() {
    return this.call("POST", "/faults/release");
  }

  clearFaults() {
    return this.call("DELETE", "/faults");
  }

  async collections() {
    return (await this.call("GET", "/records")).collections;
  }

  async records(collection) {
    return (await this.call("GET", `/records/${encodeURIComponent(collection)}`)).records;
  }

  async setRecords(collection, records) {
    return (await this.call("PUT", `/records/${encodeURIComponent(collection)}`, records)).records;
  }

  stub(match, answer) {
    return this.call("POST", "/stubs", { match: named("operation", match), ...answer });
  }

  async stubs() {
    return (await this.call("GET", "/stubs")).stubs;
  }

  clearStubs() {
    return this.call("DELETE", "/stubs");
  }

  subscribe(url, options) {
    return this.call("POST", "/webhooks", { url, ...options });
  }

  sendEvent(event, members) {
    return this.call("POST", "/events", { event, ...members });
  }

  async webhooks() {
    return (await this.call("GET", "/webhooks")).webhooks;
  }

  clearWebhooks() {
    return this.call("DELETE", "/webhooks");
  }

  async deliveries({ settled = false } = {}) {
    const now = settled ? await this.clock.now() : undefined;
    for (;;) {
      const { deliveries } = await this.call("GET", "/deliveries");
      if (!now || deliveries.every((it) => it.state !== "pending" || new Date(it.next_at) > now)) return deliveries;
    }
  }

  async drift() {
    return (await this.call("GET", "/drift")).findings;
  }

  clearDrift() {
    return this.call("DELETE", "/drift");
  }

  async requests(filters = {}) {
    return (await this.call("GET", `/requests?${query(filters)}`)).requests;
  }

  request(id) {
    return this.call("GET", `/requests/${id}`);
  }

  async timeline(last = 50) {
    return (await this.requests({ last })).map((it) => `#${it.id} ${it.line}`).join("\n");
  }

  async report() {
    return (await this.call("GET", `/report?${query(await this.workers())}`)).findings;
  }

  /** What is known of how many workers make the calls. The time bridge counts them. */
  async workers() {
    return {};
  }

  async assertWellBehaved(options = {}) {
    const verdict = await this.call("GET", `/verdict?${query({ ...(await this.workers()), ...options })}`);
    if (!verdict.passed) await this.#fail(verdict.message, this.assertWellBehaved);
  }

  async assertCalled(match, options) {
    const { times, ...whole } = { ...named("operation", match), ...options };
    const { requests, failure } = await this.call("POST", "/matches", { match: whole, times });
    if (failure) await this.#fail(failure, this.assertCalled);
    return requests;
  }

  async assertNoDrift() {
    const { findings, checked } = await this.call("GET", "/drift");
    const lines = findings.map((it) => `${it.operation} ${it.status}: ${it.message} (#${it.requests[0]})`);
    const message = checked
      ? ["The upstream's answers broke the document.", ...lines].join("\n")
      : "No answer came from an upstream, so none was compared with the document.";
    if (findings.length || !checked) await this.#fail(message, this.assertNoDrift);
  }

  async titledTimeline() {
    return `${TIMELINE}:\n${(await this.timeline()) || "No call reached the sandbox."}`;
  }

  async #fail(message, stackStartFn) {
    throw new AssertionError({ message: `${message}\n\n${await this.titledTimeline()}`, stackStartFn });
  }
}

const isObject = (value) => typeof value === "object";

/** A method's first argument is one member of the body, or else the whole body. */
const named = (name, value) => (value === undefined || isObject(value) ? value : { [name]: value });

/** A list repeats its name. */
function query(members) {
  const pairs = Object.entries(members).flatMap(([name, value]) => [value ?? []].flat().map((it) => [name, `${it}`]));
  return new URLSearchParams(/** @type {[string, string][]} */ (pairs));
}

function unlessGone(error) {
  if (!(error instanceof ControlError && error.status === 404)) throw error;
}

exports.Sandbox = Sandbox;
exports.TIMELINE = TIMELINE;
