// The first thing on the page: the latest call that failed, and why.

import { $, button, el, show } from "./dom.js";
import { failed, faultWords, kind, status, target, waitEnds } from "./entries.js";
import { SECOND, count, duration, figure, micros, terms } from "./format.js";
import { state } from "./state.js";

export function render() {
  const { journal, sandbox } = state;
  const entry = journal.entries.findLast(failed);
  if (entry) return show($("verdict"), refusal(entry, sandbox.calls - entry.id));
  const [headline, advice] = sandbox.calls
    ? [`Nothing was refused in the last ${count(journal.entries.length, "call")}.`, "Spend a limit or inject a fault to see how the client copes."]
    : ["No calls yet.", "Give a client this server's address and the sandbox's token, or try it with curl."];
  const words = el("div", el("p.headline", headline), el("p", advice));
  show($("verdict"), sandbox.calls ? el("div.verdict.ok", words) : el("div.verdict", words, button("copy", "curl", "Copy a first call")));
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
  if (entry.figures) return entry.limit ? byLimit(entry) : byPlan(entry.figures);
  if (entry.fault) {
    return ["Struck by an injected fault: ", el("code", faultWords(entry.fault)), entry.fault.again ? ", again, for coming back early." : "."];
  }
  if (entry.replayed) return "A replay of an earlier answer with the same idempotency key.";
  return failed(entry) ? "No limit was reached. The response gives the cause." : "No limit refused it.";
}

function byLimit({ limit: name, counter, figures: { plan, allowed, cost } }) {
  const limit = state.profile.plans.find((it) => it.name === plan).limits.find((it) => it.name === name);
  const whose = allowed === limit.allow ? `The ${plan} plan` : "The token's own cap";
  const price = cost > 1 && `, and this call costs ${figure(cost)}`;
  return ["Refused by ", el("code", counter), `. ${whose} allows ${terms({ ...limit, allow: allowed })}`, price, "."];
}

function byPlan({ plan, feature, used, allowed }) {
  if (!allowed) return [`The ${plan} plan does not include `, el("code", feature), "."];
  return ["Refused by the cap on ", el("code", feature), `. The ${plan} plan allows ${figure(allowed)}, with ${used} in use.`];
}
