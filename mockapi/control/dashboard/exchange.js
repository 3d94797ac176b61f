// The selected call: what decided it, and both of its messages.

import { $, el, show } from "./dom.js";
import { kind, status, streamWords, target } from "./entries.js";
import { count, day, duration, indented, milliseconds, time } from "./format.js";
import { place, state } from "./state.js";
import { reason } from "./verdict.js";

const ABOUT_LIMITS = /limit|quota|retry|remaining|reset/i;
const TEXT_TYPE = /^text\/|json|xml$|urlencoded/i;
const KEPT_BYTES = 8192;

export function render() {
  const { exchange } = state;
  $("exchange").hidden = !exchange;
  if (exchange) show($("exchange"), el("div", { "data-key": exchange.id }, exchange.missing ? missing(exchange) : details(exchange)));
}

const following = () => place().selected > 0 && el("button.link", { "data-action": "follow" }, "Follow the latest");

const missing = ({ id, missing }) => [el("header", el("h2", `Call #${id}`), following()), el("p.empty", missing)];

function details(entry) {
  const facts = {
    At: `${day(entry.at)} ${time(entry.at)}${milliseconds(entry.at)}`,
    Operation: entry.operation,
    Token: entry.token,
    Wait: entry.wait > 0 && duration(entry.wait),
    "Idempotency key": entry.idempotency_key,
  };
  const outcome = [status(entry), entry.error && el("code", entry.error)];
  return [
    el("header", el("h2", `Call #${entry.id}`), following(), pairs("dl.facts", Object.entries(facts).filter(([, value]) => value))),
    el(`p.reason.${kind(entry)}`, reason(entry)),
    [entry.warning, ...(entry.drift ?? [])].map((it) => it && el("p.reason.error", it)),
    el(
      "div.messages",
      message("Request", el("code", `${entry.method} ${target(entry)}`), entry.request),
      message("Response", outcome, entry.status !== null && entry.response, entry.stream),
    ),
    !entry.request && el("p.empty", "Only the latest calls keep their headers and bodies."),
  ];
}

function message(title, summary, kept, stream) {
  const headers = Object.entries(kept?.headers ?? {}).sort(([a], [b]) => ABOUT_LIMITS.test(b) - ABOUT_LIMITS.test(a));
  return el(
    "section",
    { "aria-label": title },
    el("h3", title, summary),
    pairs("dl.headers", headers),
    stream && el("p.muted", streamWords(stream)),
    kept?.size > 0 && body(kept, headers),
  );
}

function body({ body, events, size }, headers) {
  const type = headers.find(([name]) => name.toLowerCase() === "content-type")?.[1] ?? "Bytes";
  if (!TEXT_TYPE.test(type) && /[\0\ufffd]/.test(body)) return el("p.muted", `${type}, ${count(size, "byte")}.`);
  return [
    events ? el("ol.events", { tabindex: 0 }, events.map((it) => el("li", el("pre", it.trimEnd())))) : el("pre", { tabindex: 0 }, indented(body)),
    size > KEPT_BYTES && el("p.muted", `The start of ${count(size, "byte")}.`),
  ];
}

const pairs = (name, members) =>
  el(name, members.map(([key, value]) => el(ABOUT_LIMITS.test(key) ? "div.marked" : "div", el("dt", key), el("dd", value))));
