// The first thing on the page: the latest call that failed, and why.

import { $, button, el, show } from "./dom.js";
import { failed, faultWords, kind, status, target, waitEnds } from "./entries.js";
import { SECOND, count, duration, micros, terms } from "./format.js";
import { currentPlan, state } from "./state.js";

export function render() {
  const { journal, sandbox } = state;
  const entry = journal.entries.findLast(failed);
  if (entry) return show($("verdict"), refusal(entry, sandbox.calls - entry.id));
  const [headline, advice] = sandbox.calls
    ? [`Nothing was refused in the last ${count(journal.entries.length, "call")}.`, "Spend a limit or inject a fault to see how the client copes."]
    : ["No calls yet.", "Give a client this server's address and the sandbox's token, or paste the curl line into a shell."];
  show($("verdict"), el(sandbox.calls ? "div.verdict.ok" : "div.verdict", el("div", el("p.headline", headline), el("p", advice))));
}

function refusal(entry, since) {
  const left = entry.wait ? (waitEnds(entry) - micros(state.usage.now)) / SECOND : 0;
  const wait = entry.wait > 0 && (left > 0 ? ` The wait ends in ${duration(left)}.` : " The wait is over.");
  return el(
    `div.verdict.${kind(entry)}`,
    el(
      "div",
      el("p.headline", status(entry), el("code", `${entry.method} ${target(entry)}`), entry.error && el("span", entry.error)),
      el("p", reason(entry), wait, since > 0 && ` ${count(since, "later call")} succeeded.`),
    ),
    el("div.row", button("reveal", entry.id, `Show call #${entry.id}`), left > 0 && !state.trouble && button("advance", left, "Skip the wait")),
  );
}

/** What decided a call, as a sentence. */
export function reason(entry) {
  if (entry.limit) {
    const plan = currentPlan();
    const limit = plan.limits.find((it) => it.name === entry.limit);
    return ["Refused by ", el("code", entry.counter), ".", limit && ` The ${plan.name} plan allows ${terms(limit)}.`];
  }
  if (entry.fault) {
    return ["Struck by an injected fault: ", el("code", faultWords(entry.fault)), entry.fault.again ? ", again, for coming back early." : "."];
  }
  if (entry.replayed) return "A replay of an earlier answer with the same idempotency key.";
  return failed(entry) ? "No window refused it: the response's body gives the cause." : "No limit refused it.";
}
