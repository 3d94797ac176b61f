// Polling, and the wiring of buttons and forms to the panels' actions.

import { ControlError } from "./api.js";
import * as calls from "./calls.js";
import * as clock from "./clock.js";
import * as conduct from "./conduct.js";
import { $, toast } from "./dom.js";
import * as exchange from "./exchange.js";
import * as gauges from "./gauges.js";
import * as operations from "./operations.js";
import * as sandboxes from "./sandboxes.js";
import * as setup from "./setup.js";
import { place, refresh, state } from "./state.js";
import * as trouble from "./trouble.js";
import * as verdict from "./verdict.js";

const POLL = 1000;
const panels = [sandboxes, verdict, clock, gauges, setup, calls, conduct, exchange, operations];
const actions = Object.assign({}, trouble.actions, ...panels.map((panel) => panel.actions));

let timer;
let reading = false;
let stale = false;

function render() {
  $("main").hidden = state.sandbox?.id !== place().id;
  $("controls").disabled = state.trouble !== null;
  trouble.render();
  sandboxes.renderPicker();
  if (!$("main").hidden) panels.forEach((panel) => panel.render());
}

/** One refresh runs at a time. Asking during one causes another, since its answers may predate an action. */
async function poll() {
  stale = reading;
  if (reading || document.hidden) return;
  clearTimeout(timer);
  reading = true;
  const began = performance.now();
  try {
    await refresh();
    render();
  } finally {
    reading = false;
    // A server that is slow to answer is busy with somebody's tests, so it is asked less often.
    const pause = Math.min(Math.max(POLL, 4 * (performance.now() - began)), 5 * POLL);
    if (stale || state.trouble?.status !== 401) timer = setTimeout(poll, stale ? 0 : pause);
  }
}

/** An action may return a few words on what it did. A refusal is shown in its form, if it has one. */
async function act(name, argument, form) {
  const problem = form?.querySelector(".problem");
  problem?.replaceChildren();
  try {
    const done = await actions[name](argument);
    if (done) toast(done);
  } catch (error) {
    if (!(error instanceof ControlError)) throw error;
    if (problem) problem.textContent = error.message;
    else toast(error.message, true);
  }
  poll();
}

document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-action]");
  if (source) act(source.dataset.action, source.getAttribute("value"));
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const filled = [...new FormData(event.target)].filter(([, value]) => value !== "");
  act(event.target.dataset.submit, Object.fromEntries(filled), event.target);
});
document.addEventListener("input", render); // filters, and fields that depend on one another
document.addEventListener("visibilitychange", poll);
window.addEventListener("hashchange", poll);
poll();
