// The journal as a list, newest first. It is one tab stop, and the arrow keys move through it.

import { chart } from "./chart.js";
import { $, button, el, show } from "./dom.js";
import { failed, kind, status, target } from "./entries.js";
import { SECOND, count, day, duration, figure, micros, milliseconds, time } from "./format.js";
import { PAGE } from "./journal.js";
import { link, place, selectedId, state } from "./state.js";

/** The shortest gaps that get a line, in seconds: after a failure, and after a success. */
const [BACKOFF, PAUSE] = [0.05, 10];
const STEPS = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity };

export const actions = {
  select(id) {
    location.replace(link(state.sandbox.id, id));
    render();
  },

  reveal(id) {
    $("only-problems").checked = false;
    $("calls-search").value = "";
    scrolledTo = null;
    actions.select(id);
    $("exchange").focus();
  },

  follow() {
    location.replace(link(state.sandbox.id));
    state.journal.before = null;
    $("calls").scrollTop = 0;
    $("calls").focus();
  },

  older() {
    state.journal.size += PAGE;
  },
};

export function filters() {
  const search = $("calls-search").value.trim();
  return { ...($("only-problems").checked && { failed: true }), ...(search && { search }) };
}

let scrolledTo = null;

/** Once for each choice. Not scrollIntoView, which would move the page as well. */
function scrollToChosen() {
  const [row, list] = [$(`call-${place().selected}`), $("calls")];
  if (!row || row === scrolledTo) return;
  scrolledTo = row;
  const distance = Math.max(list.scrollTop - row.offsetTop, row.offsetTop + row.offsetHeight - list.scrollTop - list.clientHeight);
  if (distance > 0) list.scrollTop = row.offsetTop - (list.clientHeight - row.offsetHeight) / 2;
}

$("calls").addEventListener("keydown", (event) => {
  const entries = listed();
  if (!(event.key in STEPS) || entries.length === 0) return;
  event.preventDefault();
  const index = entries.findIndex((entry) => entry.id === selectedId()) + STEPS[event.key];
  actions.select(entries[Math.max(0, Math.min(index, entries.length - 1))].id);
});

const listed = () => state.journal.entries.toReversed();

export function render() {
  const { journal, sandbox } = state;
  const [entries, selected] = [listed(), selectedId()];
  const cited = new Map(journal.findings.flatMap((finding) => finding.requests.slice(-1).map((id) => [id, finding])));
  const rows = entries.map((entry, index) => [row(entry, entry.id === selected, cited.get(entry.id)), gap(entries[index + 1], entry)]);
  show($("calls"), rows);
  $("calls").hidden = entries.length === 0;
  $("calls").setAttribute("aria-activedescendant", $(`call-${selected}`)?.id ?? "");
  show($("chart"), journal.entries.length > 0 && chart(journal.entries, micros(state.usage.now)));

  scrollToChosen();

  const held = entries.length;
  const isFiltered = Object.keys(filters()).length > 0;
  const which = journal.before || isFiltered ? "" : "the newest ";
  const none = !isFiltered || !sandbox.calls ? "Calls appear here as they arrive." : filters().search ? "No call matches." : "No call has failed.";
  const mayHaveOlder = held >= journal.size - PAGE / 2 && journal.entries[0].id > 1 && (!isFiltered || held === journal.size);
  show($("calls-count"), held < sandbox.calls ? `${which}${figure(held)} of ${figure(sandbox.calls)}` : figure(held));
  show(
    $("calls-foot"),
    held === 0 && el("p.empty", none),
    mayHaveOlder && journal.entries[0].id > journal.dropped + 1 && button("older", null, "Show older calls"),
    journal.before && button("follow", null, "Show the newest"),
    journal.dropped > 0 && el("span.muted", `The journal has dropped its oldest ${count(journal.dropped, "call")}, but for the latest failures.`),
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
      ["replayed", "stub", "unrecorded", "drift", "overage"].map((mark) => entry[mark] && el("span", mark)),
      entry.stream && el("span", count(entry.stream.events, "event")),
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
