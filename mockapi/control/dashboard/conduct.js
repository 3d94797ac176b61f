// What the client or the upstream did wrong, with a link to each call that shows it.

import { $, el, show } from "./dom.js";
import { count, figure } from "./format.js";
import { state } from "./state.js";

const LINKS = 12;

export function render() {
  const { findings } = state.journal;
  $("conduct").hidden = state.sandbox.calls === 0;
  const total = findings.length + state.drift.length;
  show($("conduct-count"), total ? el("span.muted", count(total, "finding")) : el("span.badge.ok", "no findings"));
  show($("findings"), findings.map(finding));
  show($("drift"), state.drift.map(drift));
}

function finding({ rule, severity, message, requests }) {
  const links = requests.slice(0, LINKS).map((id) => el("button.link", { "data-action": "reveal", value: id }, `#${id}`));
  return el(
    "li.finding",
    el(severity === "fail" ? "span.badge.refused" : "span.badge.error", severity),
    el("p", el("code", rule), " ", message, " ", links, requests.length > LINKS && ` and ${figure(requests.length - LINKS)} more`),
  );
}

const drift = ({ operation, status, message, requests }) => finding({ rule: `${operation} ${status}`, severity: "drift", message, requests });
