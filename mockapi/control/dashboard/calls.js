// The journal as a list, newest first. It is one tab stop, and the arrow keys move through it.

import { chart } from "./chart.js";
import { $, button, el, show } from "./dom.js";
import { failed, kind, status, target } from "./entries.js";
import { SECOND, count, day, duration, figure, micros, milliseconds, time } from "./format.js";
import { PAGE, link, selectedId, state } from "./state.js";

/** The shortest gaps that get a line, in seconds: after a failure, and after a success. */
const [BACKOFF, PAUSE] = [0.05, 10];
const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };

export const actions = {
  select(id) {
    location.replace(link(state.sandbox.id, id));
    render();
    const row = $(`call-${id}`);
    const list = $("calls");
    // Not scrollIntoView, which would move the page as well.
    if (row) list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight));
  },

  reveal(id) {
    actions.select(id);
    $("exchange").focus();
  },

  older() {
    state.journal.size += 2 * PAGE;
  },
};

$("calls").addEventListener("keydown", (event) => {
  const entries = listed();
  if (!(event.key in STEPS) || entries.length === 0) return;
  event.preventDefault();
  const index = entries.findIndex((entry) => entry.id === selectedId()) + STEPS[event.key];
  actions.select(entries[Math.max(0, Math.min(index, entries.length - 1))].id);
});

const listed = () => state.journal.entries.filter((entry) => !$("only-problems").checked || failed(entry)).reverse();

export function render() {
  const { journal, sandbox } = state;
  const [entries, selected] = [listed(), selectedId()];
  const cited = new Map(journal.findings.flatMap((finding) => finding.requests.slice(-1).map((id) => [id, finding])));
  const rows = entries.map((entry, index) => [row(entry, entry.id === selected, cited.get(entry.id)), gap(entries[index + 1], entry)]);
  show($("calls"), rows);
  $("calls").hidden = entries.length === 0;
  $("calls").setAttribute("aria-activedescendant", $(`call-${selected}`)?.id ?? "");
  show($("chart"), journal.entries.length > 0 && chart(journal.entries, micros(state.usage.now)));

  const held = journal.entries.length;
  const older = (journal.entries[0]?.id ?? 1) - 1 - journal.dropped;
  show($("calls-count"), held < sandbox.calls ? `the newest ${figure(held)} of ${figure(sandbox.calls)}` : figure(held));
  show(
    $("calls-foot"),
    entries.length === 0 && el("p.empty", held ? "These calls all succeeded." : "Calls appear here as they arrive."),
    older > 0 && button("older", null, "Show older calls"),
    journal.dropped > 0 && el("span.muted", `The journal has dropped its oldest ${count(journal.dropped, "call")}.`),
  );
}

function row(entry, selected, finding) {
  const { id, at } = entry;
  return el(
    `div.call.${kind(entry)}`,
    { id: `call-${id}`, role: "option", "aria-selected": String(selected), "data-key": `call ${id}`, "data-action": "select", value: id },
    el("span.number", `#${id}`),
    el("time", { datetime: at, title: at }, time(at), el("span", milliseconds(at))),
    status(entry),
    el("code", el("b", entry.method), " ", target(entry)),
    el(
      "span.notes",
      finding && el("span.tag", finding.rule),
      entry.fault && el("span", "injected"),
      entry.replayed && el("span", "replayed"),
      entry.abandoned && el("span", "client hung up"),
      (entry.limit ?? entry.error) && el("span", entry.limit ?? entry.error),
      entry.wait > 0 && el("span.badge.wait", `wait ${duration(entry.wait)}`),
    ),
  );
}

/** The sandbox time between two calls. */
function gap(earlier, later) {
  if (earlier?.id !== later.id - 1) return null;
  const seconds = (micros(later.at) - micros(earlier.at)) / SECOND;
  if (seconds < (failed(earlier) ? BACKOFF : PAUSE)) return null;
  const date = day(earlier.at) !== day(later.at) && `, into ${day(later.at)}`;
  const wait = earlier.wait > 0 && seconds < earlier.wait && ` of a wait of ${duration(earlier.wait)}`;
  return el("div.gap", { "data-key": `gap ${later.id}`, role: "presentation" }, `${duration(seconds)} passed`, wait, date);
}
