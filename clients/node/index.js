// The package is CommonJS because Jest needs a flag to load anything else. `import` finds these names too.

const { bridged, claimContext } = require("./lib/bridge.js");
const { ControlError } = require("./lib/control.js");
const { findServer, launch, SERVE_OPTIONS } = require("./lib/launch.js");
const { showTimelineOnFailure } = require("./lib/runners.js");
const { Server } = require("./lib/server.js");

/** @type {typeof import("./index.d.ts").sandbox} */
async function sandbox(/** @type {any} */ target, /** @type {any} */ options = undefined) {
  if (typeof target === "object" && !("href" in target)) return sandbox(undefined, target);
  const { real_time: realTime, ...given } = options ?? {};
  if (!realTime && given.speed) throw new Error("The clock is frozen while timers move it, so speed needs real_time.");
  if (!realTime && ("clock" in setTimeout || "_isMockFunction" in setTimeout)) {
    throw new Error("Fake timers are on, and nothing would advance them. Turn them off: the sandbox does their work.");
  }
  // Both of these look at who is calling, so they come before the first await.
  const context = claimContext(!realTime);
  const watch = showTimelineOnFailure();

  const { serve = [], start = [] } = Object.groupBy(Object.entries(given), ([name]) =>
    SERVE_OPTIONS.includes(name) ? "serve" : "start",
  );
  const server = await findServer(target, Object.fromEntries(serve));
  const made = await server.sandbox({ ...Object.fromEntries(start), speed: realTime ? (given.speed ?? 1) : 0 });
  watch(made);
  return realTime ? made : bridged(made, context);
}

module.exports = { sandbox, launch, Server, ControlError };
