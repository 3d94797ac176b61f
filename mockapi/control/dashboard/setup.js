// Changing the plan, spending a limit and injecting a fault.

import { $, button, el, option, show } from "./dom.js";
import { faultWords } from "./entries.js";
import { count } from "./format.js";
import { control, currentPlan, state } from "./state.js";

const DELAY = 2;
/** The faults that are not one of the API's errors. A space keeps their names apart from error codes. */
const NETWORK = {
  "Delay the answer": (seconds) => ({ delay: seconds ?? DELAY }),
  "Hold the answer until released": () => ({ hold: true }),
  "Reset the connection": () => ({ drop: "reset" }),
  "Do the work, then reset the connection": () => ({ drop: "reset", commit: true }),
  "Cut the body short": () => ({ drop: "truncate" }),
};

const number = (text) => text && Number(text);

export const actions = {
  async changePlan({ plan }) {
    await control("PATCH", "/account", { plan });
    return `The plan is ${plan}.`;
  },

  async spend({ remaining, resets_in, ...counter }) {
    await control("POST", "/usage", { ...counter, remaining: number(remaining), resets_in: number(resets_in) });
    return `${counter.limit} has ${remaining} left.`;
  },

  async inject({ kind, operation, seconds, times }) {
    const effect = NETWORK[kind]?.(number(seconds)) ?? { error: kind, retry_after: number(seconds) ?? null };
    await control("POST", "/faults", { ...effect, times: number(times), match: operation && { operation } });
    return "The fault is set.";
  },

  release: () => control("POST", "/faults/release"),
  clearFaults: () => control("DELETE", "/faults"),
};

let drawn = {};

export const forget = () => (drawn = {});

export function render() {
  const { profile, sandbox } = state;
  if (drawn.profile !== profile) renderChoices(profile);
  // The field follows the sandbox when its plan changes, and otherwise keeps what the user picked.
  if (drawn.profile !== profile || drawn.plan !== sandbox.plan) $("plan").value = sandbox.plan;
  drawn = { profile, plan: sandbox.plan };
  renderSpend();
  renderFaults();
}

function renderChoices({ plans, errors, operations }) {
  const likeliest = (a, b) => (b.status === 429) - (a.status === 429) || b.status - a.status;
  show($("plan"), plans.map((plan) => option(plan.name)));
  show(
    $("fault-kind"),
    el("optgroup", { label: "The API's errors" }, errors.toSorted(likeliest).map((it) => option(it.code, `${it.status} ${it.code}`))),
    el("optgroup", { label: "The network" }, Object.keys(NETWORK).map((name) => option(name))),
  );
  show($("fault-operation"), option("", "any operation"), operations.map((it) => option(it.id, `${it.method} ${it.path}`)));
}

function renderSpend() {
  const limits = currentPlan().limits.filter((it) => it.allow !== null);
  $("spend").hidden = limits.length === 0;
  show($("spend-limit"), limits.map((it) => option(it.name)));
  const counters = state.usage.counters.filter((it) => it.limit === $("spend-limit").value);
  const choices = (names) => [...new Set(names)].filter((it) => it && it !== "*").map((it) => option(it));

  show($("spend-scope"), option("", "every scope"), choices(counters.map((it) => it.scope)));
  $("spend-scope").disabled = $("spend-scope").length < 2;
  // A credential that the mock did not issue is known only by the counters that it has opened.
  const owners = counters.map((it) => it.token ?? it.account).filter(Boolean);
  show($("spend-token"), choices([...Object.keys(state.sandbox.tokens), ...owners]));
  $("spend-token").disabled = $("spend-token").parentElement.hidden = owners.length === 0 || $("spend-token").length < 2;
}

function renderFaults() {
  const network = NETWORK[$("fault-kind").value]?.();
  const { seconds } = $("fault-kind").form.elements;
  show($("fault-seconds"), network?.delay ? "Delay, seconds" : "Retry-After, seconds");
  seconds.placeholder = network?.delay ?? "no wait";
  seconds.disabled = Boolean(network && !network.delay);

  const { faults } = state;
  const progress = ({ times, held }) =>
    held ? `${count(held, "answer")} held` : times === null ? "for ever" : times ? `${count(times, "call")} to go` : "until its wait ends";
  show(
    $("faults"),
    faults.map((it) => el("li.fault.injected", { "data-key": `fault ${it.id}` }, el("code", faultWords(it)), el("span", progress(it)))),
    faults.length > 0 && el("li.row", button("clearFaults", null, "Clear faults"), faults.some((it) => it.held) && button("release", null, "Release")),
  );
}
