// What a journal entry means, and the small pieces that show one.

import { el } from "./dom.js";
import { SECOND, count, duration, micros } from "./format.js";

export const failed = (entry) => entry.failed;

/** Which colour a call has: its plan refused it, a fault struck it, it failed otherwise, or it went well. */
export function kind(entry) {
  if (entry.figures) return "refused";
  if (entry.fault) return "injected";
  return failed(entry) ? "error" : "ok";
}

export const target = (entry) => entry.path + (entry.query && `?${entry.query}`);

export const waitEnds = (entry) => micros(entry.at) + Math.round(entry.wait * SECOND);

export const status = (entry) =>
  el(`span.badge.${kind(entry)}`, entry.answered_at === null ? (entry.stream ? "open" : "held") : (entry.status ?? "reset"));

/** A fault in words, from the members that it was given. */
export function faultWords({ error, status, delay, hold, drop, commit, after_events, wait, match }) {
  const effects = [error, status && `raw ${status}`, delay && `delay ${delay}s`, hold && "hold", drop, commit && "after the work is done"];
  effects.push(after_events !== undefined && `after ${count(after_events, "event")}`);
  return effects.filter(Boolean).join(", ") + matchWords(match) + (wait > 0 ? `, with a wait of ${duration(wait)}` : "");
}

export function matchWords(match = {}) {
  const parts = Object.entries(match).map(([name, value]) => (typeof value === "string" && name !== "body" ? value : `${name} ${JSON.stringify(value)}`));
  return parts.length ? ` on ${parts.join(" ")}` : "";
}

const ENDINGS = {
  complete: "It ran to its end.",
  abandoned: "The client hung up first.",
  broken: "Its source failed.",
  error: "It ended with an error event.",
  end: "It was ended early.",
  garble: "One was garbled.",
};

export const streamWords = ({ events, ended }) => `${count(events, "event")}. ${ended === null ? "It is still open." : (ENDINGS[ended] ?? "It was cut off.")}`;
