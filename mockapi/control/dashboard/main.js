// Polling, and the wiring of buttons and forms to the panels' actions.

import { ControlError } from "./api.js";
import * as calls from "./calls.js";
import * as clock from "./clock.js";
import * as conduct from "./conduct.js";
import * as data from "./data.js";
import { $, clear, toast } from "./dom.js";
import * as exchange from "./exchange.js";
import * as gauges from "./gauges.js";
import * as operations from "./operations.js";
import * as sandboxes from "./sandboxes.js";
import * as setup from "./setup.js";
import { place, refresh, state } from "./state.js";
import * as tokens from "./tokens.js";
import * as trouble from "./trouble.js";
import * as verdict from "./verdict.js";
import * as webhooks from "./webhooks.js";

const POLL = 1000;
const panels = [sandboxes, verdict, clock, gauges, setup, calls, conduct, exchange, data, webhooks, tokens, operations];
const actions = Object.assign({}, trouble.actions, ...panels.map((panel) => panel.actions));

let timer;
let reading = false;
let stale = false;
let drawnId;
/** The actions that are under way, which a second press must not start again. */
const busy = new Set();

/** What is being typed in stays where it is, whatever grows above it. */
function render() {
  const form = document.activeElement.closest("main form");
  const top = form?.getBoundingClientRect().top;
  $("main").hidden = state.sandbox?.id !== place().id;
  $("controls").disabled = state.trouble !== null;
  if (drawnId !== place().id) startAfresh();
  trouble.render();
  sandboxes.renderPicker();
  if (!$("main").hidden) panels.forEach((panel) => panel.render());
  if (form) scrollBy(0, form.getBoundingClientRect().top - top);
}

function startAfresh() {
  if (drawnId) state.news = null;
  drawnId = place().id;
  for (const form of $("main").querySelectorAll("form")) clear(form);
  setup.forget();
  clock.forget();
}

/** One refresh runs at a time. Asking during one causes another, since its answers may predate an action. */
async function poll() {
  stale = reading;
  if (reading || document.hidden) return;
  clearTimeout(timer);
  reading = true;
  const began = performance.now();
  try {
    await refresh({ filters: calls.filters(), collection: data.wanted() });
    render();
  } finally {
    reading = false;
    // A server that is slow to answer is busy with somebody's tests, so it is asked less often.
    const pause = Math.min(Math.max(POLL, 4 * (performance.now() - began)), 5 * POLL);
    if (stale || state.trouble?.status !== 401) timer = setTimeout(poll, stale ? 0 : pause);
  }
}

/** An action may return a few words on what it did. A refusal is shown in its form, if it has one. */
async function act(name, argument, form, repeats = false) {
  if (busy.has(name)) return;
  if (!repeats) busy.add(name);
  state.news = null;
  const problem = form?.querySelector(".problem");
  problem?.replaceChildren();
  try {
    const done = await actions[name](argument);
    if (done) toast(done);
  } catch (error) {
    if (!(error instanceof ControlError)) throw error;
    if (problem) problem.textContent = error.message;
    else toast(error.message, true);
  } finally {
    busy.delete(name);
  }
  poll();
}

document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-action]");
  const repeats = source?.hasAttribute("data-repeats");
  // The second click of a double click may even land on what the first one brought up.
  if (event.detail > 1 && !repeats && event.target.closest("button")) event.preventDefault();
  else if (source) act(source.dataset.action, source.getAttribute("value"), null, repeats);
});
document.addEventListener("change", ({ target }) => target.dataset.change && act(target.dataset.change, target.value, null, true));
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const filled = [...new FormData(event.target)].filter(([, value]) => value !== "");
  act(event.target.dataset.submit, Object.fromEntries(filled), event.target);
});
document.addEventListener("input", render); // filters, and fields that depend on one another
for (const id of ["only-problems", "calls-search", "collection"]) $(id).addEventListener("input", poll);
$("data").addEventListener("toggle", poll);
document.addEventListener("visibilitychange", poll);
window.addEventListener("hashchange", poll);
poll();
