// The sandbox's stubs, and the newest records of a collection.

import { $, button, el, option, show } from "./dom.js";
import { matchWords } from "./entries.js";
import { count, figure } from "./format.js";
import { control, state } from "./state.js";

export const actions = { clearStubs: () => control("DELETE", "/stubs") };

/** The collection that is on show. */
export const wanted = () => ($("data").open ? $("collection").value : null);

export function render() {
  const { profile, stubs, data } = state;
  const { collections } = profile;
  $("data").hidden = collections.length + stubs.length === 0;
  show($("data-count"), [collections.length && count(collections.length, "collection"), stubs.length && count(stubs.length, "stub")].filter(Boolean).join(", "));
  show($("stubs"), $("data").open && stubs.toReversed().map(stub), stubs.length > 0 && el("li.row", button("clearStubs", null, "Clear stubs")));

  const sizes = new Map(data?.collections.map((it) => [it.name, it.count]));
  $("records").hidden = collections.length === 0;
  show($("collection"), collections.map((name) => option(name, sizes.has(name) ? `${name} (${figure(sizes.get(name))})` : name)));
  show($("record-rows"), data?.name === $("collection").value && records(data.records, sizes.get(data.name)));
}

function stub({ id, match, status, example, times, hits }) {
  const words = [`stub ${id}:`, status ?? "success", example].filter(Boolean).join(" ") + matchWords(match);
  return el("li.fault.accent", { "data-key": `stub ${id}` }, el("code", words), el("span", count(hits, "hit"), times && ` of ${figure(times)}`));
}

function records(newest, total) {
  if (newest.length === 0) return el("p.empty", "It has no records.");
  return [
    el("ol.events", { tabindex: 0 }, newest.toReversed().map((it) => el("li", el("pre", JSON.stringify(it).slice(0, 2000))))),
    total > newest.length && el("p.muted", `The newest ${newest.length} of ${figure(total)}.`),
  ];
}
