// Catches timers as they are made, and can make one fire early. This is the one file that uses Node's private members:
// a Timeout's `_onTimeout`, `_idleTimeout`, `_idleStart`, `_repeat` and `_destroyed`.
//
// Replacing `setTimeout` would need none of them, but would miss every reference to it that a module took on loading,
// and with it, under Jest, all of `node:timers/promises`. Here each timer stays a real one, whoever made it and how.

const { createHook } = require("node:async_hooks");
const timers = require("node:timers");
const { getCallSites } = require("node:util");

const LONG_WAIT = 5000;
const MACHINERY = /^node:(timers|internal\/(timers|abort_controller|process\/task_queues))/;
/** The time-outs of sockets and of the tests themselves wait for real things. */
const ON_REAL_TIME = /^node:|\/node_modules\/(undici|vite|vitest|@vitest|jest-[\w-]+|@jest|mocha|ava|@tapjs)\//;

/** @typedef {{ elapsed: number, armed(timer: Timer): void, overdue(timer: Timer): void }} Keeper */

class Timer {
  /** In milliseconds, on its keeper's `elapsed`. */
  due = 0;
  isRung = false;
  #timeout;
  #length;
  #refresh;
  /** @type {Keeper | undefined} */
  #keeper;

  /** @param {any} timeout @param {Keeper} keeper */
  constructor(timeout, keeper) {
    const { _onTimeout: callback, _idleTimeout: length, refresh } = timeout;
    this.#timeout = timeout;
    this.#length = length;
    this.#keeper = keeper;
    this.#refresh = (/** @type {number} */ after) => {
      if (timeout._idleTimeout >= 0) timeout._idleTimeout = after; // a cleared one stays cleared
      return refresh.call(timeout);
    };
    timeout.refresh = () => {
      this.#arm();
      return this.#refresh(length);
    };
    timeout._onTimeout = (/** @type {unknown[]} */ ...values) => {
      if (this.#keeper && !this.isRung && !this.#isBackground) {
        // Its time has really passed, but the sandbox has to hear of that before the callback runs.
        this.#refresh(length);
        return this.#keeper.overdue(this);
      }
      if (timeout._repeat) this.#arm();
      else this.isRung = false;
      return callback.apply(timeout, values);
    };
    this.#arm();
  }

  get isOver() {
    return this.#timeout._destroyed;
  }

  get isPending() {
    return !this.isOver && !this.#isBackground;
  }

  /** Whether it is a reason to jump. One that would not keep the process alive only stops a jump on the way. */
  get isAwaited() {
    return this.#timeout.hasRef();
  }

  get #isBackground() {
    return Boolean(this.#timeout._repeat) && !this.isAwaited;
  }

  /** Fire within a millisecond. */
  ring() {
    if (this.isOver) return;
    this.isRung = true;
    this.#refresh(1);
  }

  /** From now on it is an ordinary timer, except that a failed test's long wait must not keep the run from ending. */
  release() {
    this.#keeper = undefined;
    if (this.#length > LONG_WAIT && !this.isRung) this.#timeout.unref();
  }

  #arm() {
    this.isRung = false;
    this.due = (this.#keeper?.elapsed ?? 0) + Math.ceil(this.#length);
    this.#keeper?.armed(this);
  }
}

let isOurOwn = false;

/** A pause of the bridge's own, which no fake timer and no keeper sees. */
function realPause(/** @type {number} */ milliseconds) {
  return new Promise((resolve) => {
    isOurOwn = true;
    (milliseconds ? realTimeout : realImmediate)(resolve, milliseconds);
    isOurOwn = false;
  });
}
const { setTimeout: realTimeout, setImmediate: realImmediate } = /** @type {any} */ (timers);

/**
 * @param {() => Keeper | undefined} findKeeper
 * @param {{ started(id: number, type: string): void, calledBack(id: number): void }} others hears of everything else.
 */
function catchTimers(findKeeper, others) {
  const seen = new WeakSet();
  const hook = createHook({
    trackPromises: false,
    after: (id) => others.calledBack(id),
    init(id, type, _trigger, resource) {
      if (type !== "Timeout") return others.started(id, type);
      if (isOurOwn || seen.has(resource)) return;
      seen.add(resource);
      const keeper = findKeeper();
      // One that has run before is being refreshed, and is older than the bridge.
      if (keeper && /** @type {any} */ (resource)._idleStart === null && isTheProgramsOwn())
        new Timer(resource, keeper);
    },
  });
  hook.enable();
  return () => void hook.disable();
}

function isTheProgramsOwn() {
  const files = getCallSites(12, { sourceMap: false }).map((it) => it.scriptName);
  const maker = files.slice(files.indexOf("node:internal/timers")).find((it) => !MACHINERY.test(it));
  return !ON_REAL_TIME.test(maker ?? "");
}

exports.catchTimers = catchTimers;
exports.realPause = realPause;
exports.Timer = Timer;
