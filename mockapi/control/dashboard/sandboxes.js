// Choosing, creating and connecting to a sandbox.

import { call } from "./api.js";
import { $, clear, el, option, show } from "./dom.js";
import { count } from "./format.js";
import { control, link, place, state } from "./state.js";

export const actions = {
  new() {
    clear($("create").querySelector("form"));
    renderPicker();
    $("create").showModal();
  },

  cancel: () => document.querySelector("dialog[open]")?.close(),

  async create(fields) {
    const { id } = await call("POST", "sandboxes", fields);
    $("create").close();
    location.hash = link(id);
    return `Created the sandbox ${id}.`;
  },

  reset() {
    if (!state.sandbox.ready_made) return actions.confirmedReset();
    show($("confirm-title"), `Reset ${state.sandbox.id}?`);
    $("confirm").showModal();
  },

  async confirmedReset() {
    $("confirm").close();
    const { id } = await control("POST", "/reset");
    location.replace(link(id));
    return "The sandbox is as it was created.";
  },

  async delete() {
    await control("DELETE", "");
    location.hash = link("default");
    $("sandbox").focus();
    return "Deleted.";
  },

  copy(field) {
    // navigator.clipboard does not exist on a plain http:// host other than localhost, such as a CI service.
    const focused = document.activeElement;
    $(field).select();
    if (!document.execCommand("copy")) return "It is selected, for you to copy.";
    focused.focus();
    return "Copied.";
  },
};

// This runs before the page's own listener renders the picker from the address.
$("sandbox").addEventListener("input", (event) => (location.hash = link(event.target.value)));

/** It is there even when the chosen sandbox is not. */
export function renderPicker() {
  const { sandboxes, sandbox, profile, trouble } = state;
  const { id } = place();
  const group = (label, readyMade) => {
    const members = sandboxes.filter((it) => it.ready_made === readyMade);
    return members.length > 0 && el("optgroup", { label }, members.map((it) => option(it.id, outline(it))));
  };
  const unlisted = !sandboxes.some((it) => it.id === id);
  show($("sandbox"), unlisted && option(id), group("Ready-made", true), group("Created, newest first", false));
  if ($("sandbox").value !== id) $("sandbox").value = id;
  $("picker").hidden = sandboxes.length === 0;
  $("reset").disabled = trouble !== null || sandbox?.id !== id;
  $("delete").disabled = $("reset").disabled || sandbox.ready_made;

  const usual = sandboxes.find((it) => it.id === $("create-from").value)?.plan ?? profile?.default_plan;
  show($("create-plan"), option("", usual ? `${usual} (the default)` : ""), profile?.plans.map((plan) => option(plan.name)));
  show($("create-from"), option("", "none"), sandboxes.filter((it) => it.ready_made).map((it) => option(it.id)));
}

const outline = ({ id, ready_made, description, plan, calls }) =>
  [id, !ready_made && description, plan, count(calls, "call")].filter(Boolean).join(" · ");

export function render() {
  const { sandbox, profile } = state;
  document.title = `${sandbox.id} · ${profile.title} · mockapi`;
  show($("title"), profile.title);

  const names = Object.keys(sandbox.tokens);
  show($("token-name"), names.map((name) => option(name)));
  $("token-name").hidden = names.length < 2;
  const token = sandbox.tokens[$("token-name").value];
  for (const [field, value] of [["token", token], ["curl", sandbox.curl.replaceAll(sandbox.token, () => token)]]) {
    if ($(field).value !== value) $(field).value = value;
  }
}
