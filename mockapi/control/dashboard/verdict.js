// The first thing on the page: the latest call that failed, and why.

import { $, button, el, show } from "./dom.js";
import { failed, faultWords, kind, status, target, waitEnds } from "./entries.js";
import { SECOND, count, duration, figure, micros, terms } from "./format.js";
import { counterName, everyCounter, freeButton } from "./gauges.js";
import { state } from "./state.js";

export function render() {
  const { journal, sandbox } = state;
  const entry = journal.failure;
  if (entry) return show($("verdict"), refusal(entry, sandbox.calls - entry.id));
  const [headline, advice] = sandbox.calls
    ? ["No call has been refused.", spentNow() || "Spend a limit or inject a fault to see how the client copes."]
    : ["No calls yet.", "Give a client this server's address and the sandbox's token, or try it with curl."];
  const words = el("div", el("p.headline", headline), el("p", advice));
  show($("verdict"), sandbox.calls ? el("div.verdict.ok", words) : el("div.verdict", words, button("copy", "curl", "Copy a first call")));
}

function refusal(entry, since) {
  const [now, action] = standing(entry);
  return el(
    `div.verdict.${kind(entry)}`,
    el(
      "div",
      el("p.headline", status(entry), el("code", `${entry.method} ${target(entry)}`), entry.error && el("span", entry.error)),
      el("p", reason(entry), now && ` ${now}`, since > 0 && ` ${count(since, "later call")} succeeded.`, " ", spentNow(entry.counter)),
    ),
    el("div.row", button("reveal", entry.id, `Show call #${entry.id}`), !state.trouble && action),
  );
}

/** Whether what refused a call would do so now, and a way past it. */
function standing(entry) {
  const left = entry.wait ? (waitEnds(entry) - micros(state.usage.now)) / SECOND : 0;
  const plan = entry.figures && entry.figures.plan !== state.sandbox.plan && `The plan is now ${state.sandbox.plan}.`;
  const counter = entry.limit && everyCounter().find((it) => counterName(it) === entry.counter && it.remaining !== null && it.remaining < entry.figures.cost);
  if (counter && !counter.timed) return ["No reset frees a slot: a call in flight has to end.", freeButton(counter)];
  if (!(entry.wait > 0)) return [plan];
  if (left <= 0 && !counter) return ["The wait is over."];
  if (entry.limit && !counter) return [`${plan || ""} The limit has room again.`.trim()];
  if (entry.fault && !state.faults.some((it) => it.id === entry.fault.id)) return ["The fault no longer holds."];
  const wait = left > 0 && !plan ? left : counter.resets_in;
  return [`The wait ends in ${duration(wait)}.`, button("advance", wait, "Skip the wait")];
}

/** The counters that have nothing left, besides the one that has just been named. */
function spentNow(named) {
  const spent = everyCounter().filter((it) => it.remaining === 0 && it.allow > 0 && counterName(it) !== named);
  if (spent.length === 0) return null;
  const [first] = spent;
  const others = spent.length > 1 ? `, with ${count(spent.length - 1, "more counter")}` : "";
  const words = first.soft ? " is spent, and calls go through on soft overage" : ` is spent${first.capped ? ` for ${first.capped}` : ""}`;
  return [el("code", counterName(first)), words, others, "."];
}

/** What decided a call, as a sentence. */
export function reason(entry) {
  if (entry.figures) return entry.limit ? byLimit(entry) : byPlan(entry.figures);
  if (entry.fault) {
    return ["Struck by an injected fault: ", el("code", faultWords(entry.fault)), entry.fault.again ? ", again, for coming back early." : "."];
  }
  if (entry.replayed) return "A replay of an earlier answer with the same idempotency key.";
  if (entry.overage) return ["Let through on soft overage, past ", el("code", entry.overage.join(", ")), "."];
  if (entry.stub) return `Answered by stub ${entry.stub}.`;
  if (entry.upstream) return "Answered by the upstream.";
  return failed(entry) ? "No limit refused this call. Its response gives the cause." : "No limit refused it.";
}

function byLimit({ limit: name, counter, figures: { plan, used, allowed, cost } }) {
  const limit = state.profile.plans.find((it) => it.name === plan)?.limits.find((it) => it.name === name);
  if (!limit) return ["Refused by ", el("code", counter), "."];
  const whose = allowed === limit.allow ? `The ${plan} plan` : "The token's own cap";
  const price = cost > 1 && `. With ${figure(used)} used and ${figure(Math.max(0, allowed - used))} left, this call costs ${figure(cost)}`;
  return ["Refused by ", el("code", counter), `. ${whose} allows ${terms({ ...limit, allow: allowed })}`, price, "."];
}

function byPlan({ plan, feature, used, allowed, detail }) {
  if (detail) return detail;
  return ["Refused by the cap on ", el("code", feature), `. The ${plan} plan allows ${figure(allowed)}, with ${used} in use.`];
}
