// A gauge for each counter and cap. The fullest come first, and the idle ones are folded away.

import { $, el, show } from "./dom.js";
import { duration, figure, terms } from "./format.js";
import { control, currentPlan, state } from "./state.js";

const FEW = 6;
const MOST = 10;
const NEARLY_SPENT = 0.8;

/** Whether time will give a counter something back. */
export const resets = (counter) => counter.timed && (counter.used > 0 || counter.remaining === 0) && counter.resets_in > 0;

/** What a counter is counted by. */
function keyOf(counter) {
  const limit = currentPlan().limits.find((it) => it.name === counter.limit);
  return (limit?.by ?? []).map((dimension) => counter[dimension]).filter((part) => part && part !== "*");
}

/** As the journal names it. */
export const counterName = (counter) => [counter.limit, ...keyOf(counter)].join(" ");

export const everyCounter = () => [...state.usage.token_caps, ...state.usage.counters];

/** Slots that a test has spent belong to no call, so nothing else would free them. */
export const freeButton = (counter) => el("button.link", { "data-action": "free", value: counterName(counter) }, "Free the slots");

export const actions = {
  async free(name) {
    const { limit, allow, token } = state.usage.counters.find((it) => counterName(it) === name);
    await control("POST", "/usage", { limit, remaining: allow, token });
    return `${name} is free.`;
  },
};

export function render() {
  const plan = currentPlan();
  const all = [...everyCounter().map((it) => counterGauge(it, plan)), ...state.usage.caps.map(capGauge)];
  // A counter without a figure never refuses, so it is folded however busy it is.
  const rank = ({ used, resets, allow, share }) => (used || resets ? (allow === null ? 0.5 : 1 + share) : 0);
  all.sort((a, b) => rank(b) - rank(a));
  // Each limit's fullest counter is shown first, so that many of one limit cannot crowd out a long quota.
  const busy = all.filter((gauge) => rank(gauge) >= 1);
  const leaders = [...Map.groupBy(busy, (gauge) => gauge.name).values()].map(([first]) => first);
  const chosen = new Set([...new Set([...leaders, ...busy])].slice(0, Math.max(MOST, leaders.length)));
  const { shown = [], folded = [] } = Object.groupBy(all, (gauge) => (all.length <= FEW || chosen.has(gauge) ? "shown" : "folded"));

  show($("plan-name"), el("span.badge.accent", `${plan.name} plan`));
  show($("gauges"), shown.map(draw), shown.length === 0 && el("li.muted", all.length ? "Nothing is in use yet." : "This plan has no limits."));
  $("idle").hidden = folded.length === 0;
  show($("idle-count"), `${figure(folded.length)} more${busy.length > shown.length ? "" : ", idle or unlimited"}`);
  show($("idle-gauges"), $("idle").open && folded.map(draw));
}

$("idle").addEventListener("toggle", render);

function counterGauge(counter, plan) {
  const limit = plan.limits.find((it) => it.name === counter.limit);
  return {
    name: counter.limit,
    detail: [keyOf(counter).join(" "), counter.capped && `the cap of ${counter.capped}`].filter(Boolean).join(", "),
    soft: counter.soft,
    action: !counter.timed && counter.used > 0 && freeButton(counter),
    used: counter.used,
    allow: counter.allow,
    // A blocked counter has nothing remaining, whatever it has used.
    share: share(counter.allow - counter.remaining, counter.allow),
    resets: resets(counter) && counter.resets_in,
    note: limit && terms({ ...limit, allow: counter.allow }),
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

function draw({ name, detail, used, allow, share, soft, action, resets, note }) {
  const level = share === 1 && !soft ? "refused" : share >= NEARLY_SPENT ? "error" : "accent";
  const figures = `${used === null ? "?" : figure(used)} / ${allow === null ? "∞" : figure(allow)}`;
  const skip = { "data-action": "advance", value: resets, title: "Move the clock to this reset" };
  return el(
    `li.gauge.${level}`,
    { "data-key": `${name} ${detail}`, title: note },
    el("code", name),
    el("span.figures", share === 1 && allow > 0 && el(`span.badge.${level}`, soft ? "soft overage" : used < allow ? "blocked" : "spent"), figures),
    el("progress", { value: share, "aria-label": `${name} ${detail}`, "aria-valuetext": figures }),
    el("span.muted", detail),
    resets ? el("button.link", skip, `resets in ${duration(resets)}`) : action || el("span.muted", note),
  );
}
