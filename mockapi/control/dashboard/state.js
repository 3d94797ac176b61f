// What the page knows, and how it is kept fresh with few calls.

import { ControlError, call, sandboxPath } from "./api.js";
import { failed } from "./entries.js";

export const PAGE = 200;

export const state = {
  profile: null,
  sandboxes: [],
  sandbox: null,
  usage: null,
  faults: [],
  /** The newest entries, oldest first, and the `size` that they are cut to. */
  journal: { entries: [], size: PAGE, dropped: 0, findings: [] },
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
export const selectedId = (entries = state.journal.entries) =>
  place().selected || (entries.findLast(failed) ?? entries.at(-1))?.id;

export async function refresh() {
  try {
    state.sandboxes = (await call("GET", "sandboxes")).sandboxes;
    Object.assign(state, await read(place().id), { trouble: null });
  } catch (error) {
    if (!(error instanceof ControlError)) throw error;
    state.trouble = error;
  }
}

async function read(id) {
  const get = (path) => call("GET", sandboxPath(id) + path);
  const [sandbox, usage, { faults }] = await Promise.all([get(""), get("/usage"), get("/faults")]);
  // A reset starts the journal over, and a restarted server may serve another profile too.
  const same = sandbox.id === state.sandbox?.id && sandbox.started_at === state.sandbox.started_at;
  const profile = same ? state.profile : await call("GET", "profile");
  const known = same ? state.journal : { entries: [], size: PAGE, dropped: 0, findings: [] };
  const journal = await readJournal(get, known, sandbox.calls);
  sandbox.calls = Math.max(sandbox.calls, journal.entries.at(-1)?.id ?? 0); // more may have come in between
  const exchange = await readExchange(get, same && state.exchange, selectedId(journal.entries), sandbox.calls);
  return { profile, sandbox, usage, faults, journal, exchange };
}

async function readJournal(get, known, total) {
  const newest = known.entries.at(-1)?.id ?? 0;
  const unanswered = known.entries.find((entry) => entry.answered_at === null);
  const short = known.entries.length < Math.min(known.size, newest - known.dropped); // older calls were asked for
  const after = short ? 0 : unanswered ? unanswered.id - 1 : newest;
  if (after >= total) return known;
  const { requests, dropped } = await get(`/requests?after=${after}&last=${known.size}`);
  const entries = [...known.entries.filter((entry) => entry.id <= after), ...requests].slice(-known.size);
  const { findings } = entries.at(-1)?.id === newest ? known : await get("/report");
  return { size: known.size, entries, dropped, findings };
}

async function readExchange(get, known, id, total) {
  if (!id) return null;
  if (id > total) return { id, missing: "This sandbox has not had that many calls." };
  if (known?.id === id && known.answered_at) return known;
  return get(`/requests/${id}`).catch((error) => {
    if (error.status !== 404) throw error;
    return { id, missing: error.message };
  });
}
