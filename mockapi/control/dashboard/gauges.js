// A gauge for each counter and cap. The fullest come first, and the idle ones are folded away.

import { $, el, show } from "./dom.js";
import { duration, figure, terms } from "./format.js";
import { currentPlan, state } from "./state.js";

const FEW = 6;
const MOST = 10;
const NEARLY_SPENT = 0.8;

/** Whether time will give a counter something back. */
export const resets = (counter) => (counter.used > 0 || counter.remaining === 0) && counter.resets_in > 0;

export function render() {
  const plan = currentPlan();
  const all = [...state.usage.counters.map((it) => counterGauge(it, plan)), ...state.usage.caps.map(capGauge)];
  // A counter without a figure never refuses, so it is folded however busy it is.
  const rank = ({ used, resets, allow, share }) => (used || resets ? (allow === null ? 0.5 : 1 + share) : 0);
  all.sort((a, b) => rank(b) - rank(a));
  const busy = all.filter((gauge) => rank(gauge) >= 1).length;
  const shown = all.length <= FEW ? all.length : Math.min(busy, MOST);
  const folded = all.slice(shown);

  show($("plan-name"), el("span.badge.accent", `${plan.name} plan`));
  show($("gauges"), all.slice(0, shown).map(draw), shown === 0 && el("li.muted", all.length ? "Nothing is in use yet." : "This plan has no limits."));
  $("idle").hidden = folded.length === 0;
  show($("idle-count"), `${figure(folded.length)} more${busy > shown ? "" : ", idle or unlimited"}`);
  show($("idle-gauges"), $("idle").open && folded.map(draw));
}

$("idle").addEventListener("toggle", render);

function counterGauge(counter, plan) {
  const limit = plan.limits.find((it) => it.name === counter.limit);
  const key = (limit?.by ?? []).map((dimension) => counter[dimension]).filter((part) => part && part !== "*");
  return {
    name: counter.limit,
    detail: key.join(" "),
    used: counter.used,
    allow: counter.allow,
    // A blocked counter has nothing remaining, whatever it has used.
    share: share(counter.allow - counter.remaining, counter.allow),
    resets: resets(counter) && counter.resets_in,
    note: limit && terms(limit),
  };
}

const capGauge = ({ cap, used, allowed }) => ({
  name: cap,
  detail: "cap",
  used,
  allow: allowed,
  share: share(used, allowed),
  note: allowed === 0 ? "not in this plan" : "never resets",
});

const share = (used, allow) => (allow === null ? 0 : used >= allow ? 1 : used / allow);

function draw({ name, detail, used, allow, share, resets, note }) {
  const level = share === 1 ? "refused" : share >= NEARLY_SPENT ? "error" : "accent";
  const figures = `${used === null ? "?" : figure(used)} / ${allow === null ? "∞" : figure(allow)}`;
  const skip = { "data-action": "advance", value: resets, title: "Move the clock to this reset" };
  return el(
    `li.gauge.${level}`,
    { "data-key": `${name} ${detail}`, title: note },
    el("code", name),
    el("span.figures", share === 1 && allow > 0 && el("span.badge.refused", used < allow ? "blocked" : "spent"), figures),
    el("progress", { value: share, "aria-label": `${name} ${detail}`, "aria-valuetext": figures }),
    el("span.muted", detail),
    resets ? el("button.link", skip, `resets in ${duration(resets)}`) : el("span.muted", note),
  );
}
