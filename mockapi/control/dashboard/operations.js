// The mocked API's operations, with their scopes and costs.

import { $, el, show } from "./dom.js";
import { figure } from "./format.js";
import { state } from "./state.js";

let drawn = {};

$("operations").addEventListener("toggle", render);

export function render() {
  const { profile } = state;
  const filter = $("operations").open ? $("operations-filter").value.trim().toLowerCase() : null;
  if (drawn.profile === profile && drawn.filter === filter) return; // a document can have thousands
  drawn = { profile, filter };

  const simulated = profile.operations.filter((it) => it.simulated);
  const others = profile.operations.filter((it) => !it.simulated);
  show($("operations-count"), figure(simulated.length), others.length > 0 && `, and ${figure(others.length)} not simulated`);
  show($("cost-title"), `Cost on the ${profile.default_plan} plan`);
  if (filter === null) return;
  const fits = (it) => [it.method, it.path, it.id, it.summary, ...it.scopes].join(" ").toLowerCase().includes(filter);
  const rows = [...simulated, ...others].filter(fits).map(row);
  show($("operation-rows"), rows.length ? rows : el("tr", el("td.muted", { colspan: 3 }, "No operation matches.")));
}

function row({ id, method, path, summary, scopes, costs, simulated }) {
  const limits = Map.groupBy(Object.keys(costs), (limit) => costs[limit].map(price).join(", else "));
  const prices = [...limits].map(([words, names]) => el("p", el("b", words), " ", el("span.muted", names.join(", "))));
  return el(
    "tr",
    el("td", el("code", el("b", method), " ", path), el("p.muted", [id, summary].filter(Boolean).join(" · "))),
    el("td", scopes.map((scope) => el("p", el("code", scope)))),
    el("td", !simulated ? el("span.badge", "not simulated") : prices.length ? prices : el("span.muted", "not metered")),
  );
}

function price({ cost, when, varies }) {
  const condition = Object.entries(when).map(([name, value]) => `${name}=${value}`).join(" and ");
  return `${figure(cost)}${varies ? " + by size" : ""}${condition && ` if ${condition}`}`;
}
