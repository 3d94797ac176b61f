// The calls on an axis of sandbox time: a stacked column for each slice of it, and under them the waits.

import { el } from "./dom.js";
import { failed, kind, waitEnds } from "./entries.js";
import { SECOND, count, day, duration, micros, time } from "./format.js";

const COLUMNS = 90;
const HEIGHT = 44;
const KINDS = { ok: "succeeded", error: "failed", injected: "injected", refused: "refused" };
/** Time after the last call is drawn up to this length, or the calls' own, so a month's wait does not squash them. */
const TAIL = 60 * SECOND;

const percent = (share) => `${(100 * share).toFixed(2)}%`;

export function chart(entries, now) {
  const waiting = entries.filter((entry) => entry.wait > 0);
  const instants = entries.map((entry) => micros(entry.at));
  const [start, last] = [Math.min(...instants), Math.max(...instants)];
  const end = Math.min(Math.max(start + SECOND, last, ...waiting.map(waitEnds)), last + Math.max(TAIL, last - start));
  const column = (instant) => (Math.min(instant - start, end - start) / (end - start)) * (COLUMNS - 1);

  const slices = [...Map.groupBy(entries, (entry) => Math.round(column(micros(entry.at))))];
  const tallest = Math.max(...slices.map(([, calls]) => calls.length));
  const waits = waiting.map((entry) => {
    const [from, to] = [column(micros(entry.at)), column(waitEnds(entry))];
    const box = { x: percent(from / COLUMNS), width: percent((to - from + 1) / COLUMNS), y: HEIGHT + 5, height: 5, rx: 2.5 };
    return el("rect.wait", box, el("title", `#${entry.id}: wait ${duration(entry.wait)}`));
  });
  const x = percent((column(now) + 0.5) / COLUMNS);
  const keys = [...Object.entries(KINDS).filter(([name]) => entries.some((it) => kind(it) === name)), ...(waits.length ? [["wait", "wait"]] : [])];

  return [
    el(
      "svg",
      { height: HEIGHT + 12, role: "img", "aria-label": `${count(entries.length, "call")} and ${count(waits.length, "wait")} on sandbox time` },
      el("line.axis", { x1: 0, x2: "100%", y1: HEIGHT + 0.5, y2: HEIGHT + 0.5 }),
      now <= end && el("line.now", { x1: x, x2: x, y1: 0, y2: HEIGHT + 12 }, el("title", "Now")),
      slices.map(([index, calls]) => stack(index, calls, tallest)),
      waits,
    ),
    el(
      "div.legend",
      el("span", `${day(entries[0].at)} ${time(entries[0].at)}`),
      el("span.keys", keys.map(([name, label]) => el(`span.${name}`, label))),
      el("span", `+${duration((end - start) / SECOND)}`),
    ),
  ];
}

/** Heights follow the square root of the count, so that one call still shows beside a burst. */
function stack(index, calls, tallest) {
  const groups = Object.groupBy(calls, kind);
  const present = Object.keys(KINDS).filter((name) => groups[name]);
  const weight = (name) => Math.sqrt(groups[name].length);
  const scale = (HEIGHT * Math.sqrt(calls.length / Math.max(tallest, 4))) / present.reduce((sum, name) => sum + weight(name), 0);
  let top = HEIGHT;
  return el(
    "g",
    { "data-action": "select", value: (calls.find(failed) ?? calls[0]).id },
    el("title", `${time(calls[0].at)}: ${present.map((name) => `${groups[name].length} ${KINDS[name]}`).join(", ")}`),
    present.map((name) => {
      const height = weight(name) * scale;
      return el(`rect.${name}`, { x: percent(index / COLUMNS), width: percent(0.85 / COLUMNS), y: (top -= height), height });
    }),
  );
}
