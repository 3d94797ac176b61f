// Webhook deliveries, and a way to send an event.

import { ControlError } from "./api.js";
import { $, el, option, show } from "./dom.js";
import { SECOND, duration, figure, micros } from "./format.js";
import { control, state } from "./state.js";

const LISTED = 50;
const TONES = { delivered: "ok", pending: "wait", failed: "refused" };

export const actions = {
  async sendEvent({ members = "{}", ...choices }) {
    const before = state.deliveries.at(-1)?.id;
    await control("POST", "/events", { ...parsed(members), ...choices });
    const { deliveries } = await control("GET", "/deliveries");
    return deliveries.at(-1)?.id === before ? `${choices.event} happened, but nothing subscribes to it.` : `Sent ${choices.event}.`;
  },
};

function parsed(text) {
  try {
    const value = JSON.parse(text);
    if (value?.constructor === Object) return value;
  } catch {
    // It gets the same words as any other value that is no object.
  }
  throw new ControlError(422, "Write the further members as a JSON object.");
}

export function render() {
  const { profile, deliveries } = state;
  const troubled = deliveries.filter((it) => it.state !== "delivered").length;
  $("webhooks").hidden = profile.events.length + deliveries.length === 0;
  $("send").hidden = profile.events.length === 0;
  show($("event"), profile.events.map((name) => option(name)));
  show($("deliveries-count"), deliveries.length > 0 && `${figure(deliveries.length - troubled)} delivered`, troubled > 0 && `, ${figure(troubled)} not`);
  show($("deliveries"), deliveries.slice(-LISTED).reverse().map(delivery));
}

function delivery({ event, url, state: stage, reason, next_at, attempts }) {
  const tried = attempts.length > 0 && ` Answers: ${attempts.map((it) => it.status ?? it.error).join(", ")}.`;
  const left = next_at && (micros(next_at) - micros(state.usage.now)) / SECOND;
  return el(
    "li.finding",
    el(`span.badge.${TONES[stage] ?? "error"}`, stage.replace("_", " ")),
    el("p", el("code", event), ` to ${url}`, el("span.muted", tried, reason && ` ${reason}`, left > 0 && ` The next attempt is in ${duration(left)}.`)),
  );
}
