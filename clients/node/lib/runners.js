// Prints a sandbox's timeline under a test that fails. `await using` cannot see a failure, so the runner has to say.

/** @import { Sandbox } from "./sandbox.js" */
/** @typedef {(errors: any[], print: (text: string) => void) => Promise<void>} Listener */

const { TIMELINE } = require("./sandbox.js");

/**
 * Call this inside the test, and its result once the sandbox is there.
 * @returns {(sandbox: Sandbox) => void}
 */
function showTimelineOnFailure() {
  /** @type {(() => Promise<string>) | undefined} */
  let timeline;
  const isHeard = listen(async (errors, print) => {
    const hasOne = errors.flat().some((it) => `${it?.message}`.includes(TIMELINE));
    if (timeline && !hasOne) print(await timeline());
  });
  return (sandbox) => {
    const read = () => sandbox.titledTimeline().catch((error) => `${TIMELINE} cannot be read: ${error.message}`);
    timeline = read;
    if (jestHandlers()) leftOpen.use(sandbox);
    if (!isHeard) return;
    sandbox.ending.defer(async () => {
      const text = await read();
      timeline = async () => text;
    });
  };
}

/**
 * Vitest and Jest tell a library of the running test only through these globals, and not if tests are concurrent.
 * @param {Listener} listener
 */
function listen(listener) {
  const vitest = Reflect.get(globalThis, "__vitest_worker__");
  if (vitest) {
    const test = vitest.current?.concurrent ? undefined : vitest.current?.context;
    test?.onTestFailed(({ task }) => listener(task.result.errors, console.error));
    return Boolean(test);
  }
  const jest = jestHandlers();
  if (jest) {
    if (!jest.includes(onJestEvent)) jest.push(onJestEvent);
    return jestListeners.push(listener) > 0;
  }
  const test = /** @type {any} */ (require("node:test").getTestContext());
  const print = (text) => text.split("\n").forEach((line) => void test.diagnostic(line));
  test?.after?.(() => test.error && listener([test.error], print));
  return Boolean(test?.after);
}

const jestHandlers = () => Reflect.get(globalThis, Symbol.for("EVENT_HANDLERS"));
/** Jest runs the next file in the same process, where a sandbox that was never closed would still catch timers. */
const leftOpen = new AsyncDisposableStack();
/** @type {Listener[]} */
const jestListeners = [];

async function onJestEvent({ name, test }) {
  if (name === "run_finish") await leftOpen.disposeAsync();
  if (name !== "test_done") return;
  for (const listener of jestListeners.splice(0)) {
    if (test.errors.length && !test.concurrent) await listener(test.errors, console.log);
  }
}

exports.showTimelineOnFailure = showTimelineOnFailure;
