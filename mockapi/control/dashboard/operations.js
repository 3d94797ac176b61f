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

  show($("operations-count"), figure(profile.operations.length));
  show($("cost-title"), `Cost on the ${profile.default_plan} plan`);
  if (filter === null) return;
  const rows = profile.operations.filter((it) => filter.split(/\s+/).every((word) => fits(it, word))).map(row);
  show($("operation-rows"), rows.length ? rows : el("tr", el("td.muted", { colspan: 3 }, "No operation matches.")));
}

/** A word may be part of any name, or a real path or URL of the operation. */
function fits({ method, path, id, summary, scopes }, word) {
  if ([method, path, id, summary, ...scopes].join(" ").toLowerCase().includes(word)) return true;
  const [template, real] = [path.toLowerCase(), word.split("?")[0]].map((it) => it.split("/").filter(Boolean));
  const tail = real.slice(-template.length);
  const isFixed = (segment) => !segment.includes("{");
  return word.includes("/") && tail.length === template.length && template.some(isFixed) && template.every((it, at) => !isFixed(it) || it === tail[at]);
}

function row({ id, method, path, summary, scopes, costs }) {
  const limits = Map.groupBy(Object.keys(costs), (limit) => costs[limit].map(price).join(", else "));
  const prices = [...limits].map(([words, names]) => el("p", el("b", words), " ", el("span.muted", names.join(", "))));
  return el(
    "tr",
    el("td", el("code", el("b", method), " ", path), el("p.muted", [id, summary].filter(Boolean).join(" · "))),
    el("td", scopes.map((scope) => el("p", el("code", scope)))),
    el("td", prices.length ? prices : el("span.muted", "not metered")),
  );
}

function price({ cost, when, varies }) {
  const condition = Object.entries(when).map(([name, value]) => `${name}=${value}`).join(" and ");
  return `${figure(cost)}${varies ? " + by size" : ""}${condition && ` if ${condition}`}`;
}
