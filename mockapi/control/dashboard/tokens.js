// The tokens that can end or have ended, such as those that OAuth gave out.

import { $, el, show } from "./dom.js";
import { SECOND, duration, micros } from "./format.js";
import { state } from "./state.js";

const LISTED = 6;

export function render() {
  const mortal = state.tokens.filter((it) => it.expires_at || it.state !== "valid" || it.kind !== "api");
  show($("tokens"), mortal.slice(-LISTED).reverse().map(token));
}

function token({ name, kind, state: stage, scopes, expires_at }) {
  const left = stage === "valid" && expires_at && (micros(expires_at) - micros(state.usage.now)) / SECOND;
  const skip = { "data-action": "advance", value: left, title: "Move the clock to this expiry" };
  return el(
    "li.token",
    { "data-key": `${kind} ${name}`, title: scopes?.join(" ") },
    el("code", name),
    left > 0 ? el("button.link", skip, `expires in ${duration(left)}`) : el(`span.badge.${stage === "valid" ? "ok" : "error"}`, stage),
  );
}
