/// <reference lib="esnext.disposable" />

// Options and results keep the control API's own names, such as `retry_after`. Methods are in camel case.

/**
 * A fresh, frozen sandbox. While it is open, `Date` is its clock, and a timer that the program waits on advances it.
 *
 * `target` is a built-in profile, a fixture file or an OpenAPI document. `mockapi` is started from `PATH`, once for
 * each target and set of serve options, unless `MOCKAPI_URL` names a running server.
 */
export function sandbox(target?: Path, options?: Options): Promise<Sandbox>;
export function sandbox(options: Options): Promise<Sandbox>;

/** A server of your own, which stops when it is closed or the process ends. Its sandboxes leave the clocks alone. */
export function launch(
  target?: Path,
  options?: ServeOptions,
): Promise<Server & AsyncDisposable & { close(): Promise<void> }>;

/** A name, a path from the working directory, or a `file:` URL. */
export type Path = string | { href: string };
/** Text is RFC 3339, or plainer, such as `2030-01-31`. Without an offset it is in UTC. */
export type Instant = string | Date | { epochMilliseconds: number };
// biome-ignore lint/suspicious/noExplicitAny: the mocked API decides the shape, and tests should not have to cast
export type Json = any;
export type JsonObject = Record<string, Json>;
/** A list of records, a count of samples or, for a nested collection, either of those by parent. */
export type Records = JsonObject[] | number | Record<string, JsonObject[] | number>;

export interface Options extends SandboxOptions, ServeOptions {
  /** Patch nothing: timers really wait, and the sandbox's clock runs. */
  real_time?: boolean;
}

export interface SandboxOptions {
  plan?: string;
  now?: Instant;
  /** How fast the clock runs. With `sandbox()` it needs `real_time`. */
  speed?: number;
  seed?: number;
  /** A ready-made sandbox whose set-up is copied. */
  from?: string;
  latency?: number;
  description?: string;
  page_size?: number;
  /** Of OAuth access tokens, in seconds. */
  token_lifetime?: number;
  odd_pages?: "empty-page" | "empty-last-page" | "last-null" | "last-absent" | "last-blank";
  records?: Record<string, Records>;
  stock?: { operation: string; count: number };
}

/** As for `mockapi serve`. */
export interface ServeOptions {
  limit?: string | string[];
  dialect?: Path;
  strict_auth?: boolean;
  stateless?: boolean;
  watch?: boolean;
  ref_root?: Path;
  allow_outbound?: string | string[];
  upstream?: string;
  upstream_header?: string | string[] | Record<string, string>;
  upstream_timeout?: number;
  record?: Path;
  host?: string;
  port?: number;
  allow_host?: string | string[];
  certfile?: Path;
  keyfile?: Path;
}

export interface ServerOptions {
  /** The default is `MOCKAPI_CONTROL_TOKEN`. */
  control_token?: string;
  tls?: { ca?: string; rejectUnauthorized?: boolean };
}

/** The server refused a control call. The message names the field and the valid choices. */
export class ControlError extends Error {
  status: number;
}

/** A running mockapi. */
export class Server {
  constructor(url: string, options?: ServerOptions);
  readonly url: string;
  sandbox(options?: SandboxOptions): Promise<Sandbox>;
  /** The default is `default`. */
  existing(id?: string): Promise<Sandbox>;
  /** The ready-made sandboxes, then the newest others. */
  sandboxes(): Promise<JsonObject[]>;
  health(): Promise<{ status: "ok" }>;
  /** The mocked API's title, plans, errors, scopes and operations. */
  profile(): Promise<JsonObject>;
  /** The mocked API's OpenAPI document, as it is served. */
  document(): Promise<JsonObject>;
  controlDocument(): Promise<JsonObject>;
  fixtureSchema(): Promise<JsonObject>;
  /** Any control call. `path` is what follows `/_mock`. */
  call(method: string, path: string, body?: unknown): Promise<Json>;
}

export interface Clock {
  now(): Promise<Date>;
  /** A number is in seconds. Timers that fall due have fired by the time that this resolves. */
  advance(length: number | { seconds?: number; minutes?: number; hours?: number; days?: number }): Promise<Date>;
  set(now: Instant): Promise<Date>;
  /** It needs `real_time`. */
  run(speed?: number): Promise<Date>;
  freeze(): Promise<Date>;
  change(members: { now?: Instant; advance?: number; speed?: number }): Promise<Date>;
}

export interface Sandbox extends AsyncDisposable {
  readonly url: string;
  readonly token: string;
  /** By name. */
  readonly tokens: Record<string, string>;
  readonly id: string;
  readonly clock: Clock;
  readonly server: Server;

  /** Delete the sandbox, and put the clocks back. `await using` does so by itself. */
  close(): Promise<void>;
  /** The same as `close`. */
  delete(): Promise<void>;
  /** Back to how it was created, clock included. */
  reset(): Promise<void>;
  describe(): Promise<JsonObject>;
  /** Any control call on this sandbox. `path` is what follows its own. */
  call(method: string, path: string, body?: unknown): Promise<Json>;

  setPlan(plan: string): Promise<void>;
  updateAccount(members: Account): Promise<void>;
  mintToken(options?: Grant): Promise<string>;
  /** The sandbox's own, and those that OAuth has issued. */
  listTokens(): Promise<Token[]>;
  expireTokens(which?: WhichTokens): Promise<Token[]>;
  revokeTokens(which?: WhichTokens): Promise<Token[]>;
  usage(limit?: string, scope?: string): Promise<Counter[]>;
  caps(): Promise<{ cap: string; used: number | null; allowed: number | null }[]>;
  /** Put a counter where the test needs it. */
  setUsage(limit: string, options: Usage): Promise<void>;
  setUsage(usage: Usage & { limit: string }): Promise<void>;

  inject(error: string, options?: Fault): Promise<void>;
  inject(fault: Fault): Promise<void>;
  /** Those that can still strike. */
  faults(): Promise<(Fault & { id: number; struck: number; held: number })[]>;
  /** Send the answers that are being held. */
  release(): Promise<void>;
  clearFaults(): Promise<void>;

  collections(): Promise<{ name: string; count: number }[]>;
  records(collection: string): Promise<JsonObject[]>;
  setRecords(collection: string, records: Records): Promise<JsonObject[]>;
  /** `match` is an operation's id, or a whole match. The newest stub wins. */
  stub(match: string | Match, answer?: Answer): Promise<Stub>;
  stubs(): Promise<Stub[]>;
  clearStubs(): Promise<void>;

  /** Subscribe a receiver to the document's webhooks. */
  subscribe(url: string, options?: { events?: string[]; secret?: string }): Promise<{ id: Json; secret: string }>;
  /** Gives the signed delivery, which also goes to each subscriber. */
  sendEvent(event: string, members?: EventMembers): Promise<{ headers: Record<string, string>; body: string }>;
  webhooks(): Promise<JsonObject[]>;
  clearWebhooks(): Promise<void>;
  /** Attempts run in the background. With `settled`, wait in real time for those that are due. */
  deliveries(options?: { settled?: boolean }): Promise<Delivery[]>;
  /** Each way in which the upstream's answers broke the document. */
  drift(): Promise<{ operation: string; status: number; message: string; requests: number[] }[]>;
  clearDrift(): Promise<void>;

  requests(filters?: Filters): Promise<Entry[]>;
  request(id: number): Promise<WholeEntry>;
  /** The newest calls, a line each. The default is 50. */
  timeline(last?: number): Promise<string>;
  report(): Promise<Finding[]>;
  /** `expect` names the rules that the test breaks on purpose. With `strict`, warnings fail too. */
  assertWellBehaved(options?: { expect?: string | string[]; strict?: boolean }): Promise<void>;
  /** Fails, with the near misses, unless a call matches, or exactly `times` do. Gives the calls that match. */
  assertCalled(match?: string | Called, options?: Called): Promise<WholeEntry[]>;
  /** Also fails if no answer came from an upstream. */
  assertNoDrift(): Promise<void>;
}

export interface Account {
  plan?: string;
  soft_overage?: boolean;
  suspended?: boolean;
  latency?: number;
}

export interface Grant {
  scopes?: string[];
  cap?: number;
  expires_at?: Instant;
  revoked?: boolean;
  addresses?: string[];
}

export interface Token extends JsonObject {
  name: string;
  kind: "api" | "access" | "refresh" | "code" | "device";
  token: string;
  state: "valid" | "expired" | "revoked" | "spent";
  expires_at: string | null;
}

export interface WhichTokens {
  /** The default is the access tokens. */
  kinds?: Token["kind"][];
  /** One token, or its name. */
  token?: string;
  /** Let so many more calls through first. */
  after?: number;
}

export interface Usage {
  remaining: number;
  scope?: string;
  token?: string;
  /** Seconds until this one window ends. */
  resets_in?: number;
  on_next_call?: boolean;
}

export interface Counter extends JsonObject {
  limit: string;
  scope: string | null;
  allow: number | null;
  used: number;
  remaining: number | null;
  resets_at: string;
  resets_in: number;
}

/** `query`, `headers` and `body` match a subset. In `path`, `*` is a wildcard. */
export interface Match {
  operation?: string;
  method?: string;
  path?: string;
  query?: JsonObject;
  headers?: JsonObject;
  body?: Json;
}

export interface Called extends Match {
  times?: number;
}

export interface Fault {
  error?: string;
  /** A raw answer, with none of the API's headers. */
  status?: number;
  body?: Json;
  headers?: Record<string, string | null>;
  /** Seconds, which are enforced. Text is sent as it is, and null sends no header. */
  retry_after?: number | string | null;
  retry_after_date?: boolean;
  /** Real seconds before the answer leaves. */
  delay?: number;
  /** Keep the answer until it is released. */
  hold?: boolean;
  drop?: "reset" | "truncate" | "close" | "end" | "garble";
  /** Strike inside a stream, once this many events have left. */
  after_events?: number;
  /** Carry out the call, then lose its answer. */
  commit?: boolean;
  /** The default is 1, and null is for ever. */
  times?: number | null;
  nth?: number;
  share?: number;
  match?: string | Match;
}

export interface Answer {
  status?: number;
  /** An object is merged over the operation's sample. */
  body?: Json;
  /** A body of bytes. */
  body_base64?: string;
  /** The events of a stream. */
  events?: Json[];
  content_type?: string;
  example?: string;
  headers?: Record<string, string | null>;
  /** The default is for ever. */
  times?: number | null;
  /** Send the answer even if it breaks the document. */
  unchecked?: boolean;
}

export interface Stub extends Answer {
  id: number;
  match: Match;
  hits: number;
}

export interface EventMembers extends JsonObject {
  data?: Json;
  tamper?: "signature" | "timestamp" | "body";
}

export interface Delivery extends JsonObject {
  event: string;
  url: string;
  state: "pending" | "delivered" | "failed" | "dropped" | "not_sent";
  attempts: (JsonObject & { at: string; status: number | null })[];
}

export interface Filters {
  method?: string;
  path?: string;
  operation?: string;
  status?: number;
  error?: string;
  limit?: string;
  after?: number;
  before?: number;
  failed?: boolean;
  search?: string;
  last?: number;
}

export interface Entry extends JsonObject {
  id: number;
  at: string;
  method: string;
  path: string;
  query: string;
  /** Null if the connection was reset. */
  status: number | null;
  operation: string | null;
  error: string | null;
  retry_after: string | null;
  stream: { events: number; ended: string | null } | null;
  line: string;
}

/** Only the latest entries keep their `request` and `response`. */
export interface WholeEntry extends Entry {
  request: { headers: Record<string, string>; body: string; size: number; params: JsonObject | null; json: Json };
  response: { headers: Record<string, string>; body: string; size: number; events?: string[] };
}

export interface Finding {
  rule: string;
  severity: "fail" | "warn";
  message: string;
  requests: number[];
}
