// The sandbox's clock.

import { $, el, option, show } from "./dom.js";
import { day, duration, figure, time } from "./format.js";
import { counterName, resets } from "./gauges.js";
import { control, state } from "./state.js";

const SPEEDS = [0, 1, 10, 60, 3600];

async function move(change) {
  const { now } = await control("POST", "/clock", change);
  return `The clock is at ${day(now)} ${time(now)}.`;
}

export const actions = {
  advance: (seconds) => move({ advance: Number(seconds) }),
  advanceBy: ({ amount, unit }) => move({ advance: amount * unit }),

  async toggle() {
    await control("POST", "/clock", { speed: state.sandbox.speed ? 0 : 1 });
  },

  async pace(speed) {
    await control("POST", "/clock", { speed: Number(speed) });
  },

  async nextReset() {
    const { counters } = await control("GET", "/usage");
    const [next] = counters.filter(resets).sort((a, b) => a.resets_in - b.resets_in);
    if (!next) return "No window is in use, so there is no reset to jump to.";
    await move({ advance: next.resets_in });
    return `Jumped ${duration(next.resets_in)} to the reset of ${counterName(next)}.`;
  },
};

let drawnSpeed;

export const forget = () => (drawnSpeed = undefined);

export function render() {
  const { speed } = state.sandbox;
  const { now } = state.usage;
  const pace = speed === 0 ? "frozen" : speed === 1 ? "running" : `running ×${figure(speed)}`;
  show($("now"), el("time", { datetime: now }, el("strong", time(now)), ` ${day(now)} UTC`));
  show($("speed"), el(speed ? "span.badge.ok" : "span.badge.accent", pace));
  show($("toggle"), speed ? "Freeze" : "Run");
  show($("pace"), [...new Set([...SPEEDS, speed])].map((it) => option(it, `speed ×${figure(it)}`)));
  if (drawnSpeed !== speed) $("pace").value = drawnSpeed = speed;
}
