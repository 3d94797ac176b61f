// What a journal entry means, and the small pieces that show one.

import { el } from "./dom.js";
import { SECOND, micros } from "./format.js";

export const failed = (entry) => !entry.succeeded || entry.error !== null || entry.fault !== null;

/** Which colour a call has: its plan refused it, a fault struck it, it failed otherwise, or it went well. */
export function kind(entry) {
  if (entry.figures) return "refused";
  if (entry.fault) return "injected";
  return failed(entry) ? "error" : "ok";
}

export const target = (entry) => entry.path + (entry.query && `?${entry.query}`);

export const waitEnds = (entry) => micros(entry.at) + Math.round(entry.wait * SECOND);

export const status = (entry) =>
  el(`span.badge.${kind(entry)}`, entry.answered_at === null ? "held" : (entry.status ?? "reset"));

/** A fault in words, from the members that it was given. */
export function faultWords({ error, status, delay, hold, drop, commit, match }) {
  const effects = [error, status && `raw ${status}`, delay && `delay ${delay}s`, hold && "hold", drop, commit && "after the work is done"];
  return effects.filter(Boolean).join(", ") + (match ? ` on ${Object.values(match).join(" ")}` : "");
}
