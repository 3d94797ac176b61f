// What the page knows, and how it is kept fresh with few calls.

import { ControlError, call, sandboxPath } from "./api.js";
import { emptyJournal, readExchange, readJournal } from "./journal.js";

const RECORDS = 20;

export const state = {
  profile: null,
  sandboxes: [],
  sandbox: null,
  usage: null,
  faults: [],
  stubs: [],
  tokens: [],
  deliveries: [],
  drift: [],
  /** The collections' counts and the chosen one's newest records, read only while they are on show. */
  data: null,
  journal: emptyJournal(),
  /** Which server process this is, and which load of its profile. */
  server: null,
  loaded: null,
  /** Something that happened behind the page's back, until the user moves on. */
  news: null,
  /** The selected call with its headers and bodies, or `{id, missing}`. */
  exchange: null,
  /** The ControlError that ended the last refresh. The rest is then as it was last read. */
  trouble: null,
};

/** The address holds the sandbox and the selected call, so that either can be linked to. */
export function place() {
  const hash = new URLSearchParams(location.hash.slice(1));
  return { id: hash.get("sandbox") || "default", selected: Math.max(0, parseInt(hash.get("call")) || 0) };
}

export const link = (sandbox, call) => `#${new URLSearchParams({ sandbox, ...(call && { call }) })}`;

/** A control call on the sandbox that is on show. */
export const control = (method, path, body) => call(method, sandboxPath(state.sandbox.id) + path, body);

export const currentPlan = () => state.profile.plans.find((plan) => plan.name === state.sandbox.plan);

/** The call that the user chose, or else the latest that failed, or else the latest. */
export const selectedId = (journal = state.journal) => place().selected || journal.failure?.id || journal.seen;

/** `wants` says what the page is showing: the calls' filters, and a collection or null. */
export async function refresh(wants) {
  try {
    const { sandboxes, server, loaded } = await call("GET", "sandboxes");
    if (state.server && server !== state.server) state.news = "The server has restarted, so every sandbox has started over.";
    Object.assign(state, { sandboxes, server });
    const profile = loaded === state.loaded ? state.profile : await call("GET", "profile");
    Object.assign(state, await read(place().id, profile, wants), { profile, loaded, trouble: null });
  } catch (error) {
    if (!(error instanceof ControlError)) throw error;
    state.trouble = error;
  }
}

async function read(id, profile, wants) {
  const get = (path) => call("GET", sandboxPath(id) + path);
  const paths = ["", "/usage", "/faults", "/stubs", "/tokens", "/deliveries", "/drift"];
  const [sandbox, usage, { faults }, { stubs }, { tokens }, { deliveries }, { findings: drift }] = await Promise.all(paths.map(get));
  const stayed = sandbox.id === state.sandbox?.id;
  const same = stayed && sandbox.started_at === state.sandbox.started_at;
  if (stayed && !same) history.replaceState(null, "", link(id)); // its journal has started over, without the chosen call
  const journal = await readJournal(get, same ? state.journal : emptyJournal(), sandbox.calls, wants.filters, place().selected);
  const exchange = await readExchange(get, same && state.exchange, selectedId(journal), sandbox.calls);
  const data = profile.collections.includes(wants.collection) ? await readData(get, wants.collection) : null;
  return { sandbox, usage, faults, stubs, tokens, deliveries, drift, journal, exchange, data };
}

async function readData(get, name) {
  const [{ collections }, { records }] = await Promise.all([get("/records"), get(`/records/${encodeURIComponent(name)}?last=${RECORDS}`)]);
  return { collections, name, records };
}
