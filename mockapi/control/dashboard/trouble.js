// What the page says when it cannot read the sandbox.

import { call, useControlToken } from "./api.js";
import { $, el, show } from "./dom.js";
import { link, place, state } from "./state.js";

export const actions = {
  async unlock({ secret }) {
    useControlToken(secret);
    await call("GET", "sandboxes").catch((error) => {
      throw error.status === 401 ? Object.assign(error, { message: "That is not this server's control token." }) : error;
    });
    $("gate").reset();
  },
};

export function render() {
  const { trouble, sandbox } = state;
  const locked = trouble?.status === 401;
  if ($("gate").hidden === locked) {
    $("gate").hidden = !locked;
    $("gate").elements.secret.focus();
  }
  const kept = sandbox?.id === place().id;
  show($("notice"), trouble && !locked && el("p.notice", words(trouble, kept), kept && " What is below was read before that."), state.news && el("p.notice", state.news));
}

function words({ status, message }, kept) {
  if (status === 0) return `${message} This page will carry on when it is back.`;
  if (status !== 404) return message;
  return [el("a", { href: link("default") }, "Go to default"), kept ? `The sandbox ${place().id} has been deleted.` : message];
}
