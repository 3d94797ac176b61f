// Collects a sandbox's timers, and moves its clock to the earliest when nothing else can happen.

/** @import { Timer } from "./timers.js" */

const { realPause } = require("./timers.js");

/** Milliseconds, with the microseconds that `Date.parse` leaves out. */
const instant = (text) => Date.parse(text) + Number(`0.${text.match(/\.\d{3}(\d+)/)?.[1] ?? 0}`);

class Timekeeper {
  /** Milliseconds that have passed on the sandbox's clock. Unlike `now`, a reset does not take them back. */
  elapsed = 0;
  mostSleepers = 1;
  isOpen = true;
  #origin = Math.ceil(performance.now());
  /** @type {Set<Timer>} */
  #timers = new Set();
  /** @type {Set<Timer>} */
  #armedSinceMoveBegan = new Set();
  /** @type {Promise<unknown>} */
  #lastMove = Promise.resolve();
  #isWatching = false;
  #advance;
  #isAtRest;

  /**
   * @param {string} now
   * @param {(seconds: number) => Promise<{ now: string }>} advance moves the sandbox.
   * @param {() => boolean} isAtRest
   */
  constructor(now, advance, isAtRest) {
    this.now = instant(now);
    this.#advance = advance;
    this.#isAtRest = isAtRest;
  }

  get monotonic() {
    return this.#origin + this.elapsed;
  }

  /** @param {Timer} timer */
  armed(timer) {
    this.#timers.add(timer);
    this.#armedSinceMoveBegan.add(timer);
    if (!this.#isWatching) this.#watch();
  }

  /**
   * It rings alone: another timer that the move passes may be the time-out of a call that has only just begun.
   * @param {Timer} timer
   */
  async overdue(timer) {
    const { due } = timer;
    try {
      await this.#moveTo(due);
    } finally {
      if (timer.due === due) timer.ring();
    }
  }

  /**
   * Carry out a control call that moves the clock, and fire the timers that it passes.
   * @template {{ now: string }} T
   * @param {() => Promise<T>} call
   */
  async follow(call) {
    const answer = await this.move(call);
    if (this.#ring()) await realPause(2);
    return answer;
  }

  /**
   * Moves take turns, so that each starts from where the last one ended.
   * @template {{ now: string } | undefined} T
   * @param {() => Promise<T>} call
   */
  move(call) {
    const moved = this.#lastMove.then(async () => {
      this.#armedSinceMoveBegan.clear();
      const answer = await call();
      const now = answer ? instant(answer.now) : this.now;
      const passed = Math.max(0, Math.round((now - this.now) * 1000) / 1000);
      for (const timer of this.#armedSinceMoveBegan) timer.due += passed; // or it would be cut short
      this.now = now;
      this.elapsed += passed;
      return answer;
    });
    this.#lastMove = moved.catch(() => {});
    return moved;
  }

  /** Timers that are left run on in real time. */
  async close() {
    this.isOpen = false;
    for (const timer of this.#timers) timer.release();
    await this.#lastMove;
  }

  /** A failure is left unhandled, which is the one way to fail a test that is waiting for a timer. */
  async #watch() {
    this.#isWatching = true;
    for (let pause = 0; this.isOpen; ) {
      await realPause(pause);
      await this.#lastMove;
      const pending = this.#pending();
      const sleepers = pending.filter((it) => it.isAwaited).length;
      if (!sleepers || !this.isOpen) break;
      if (pending.some((it) => it.isRung) || !this.#isAtRest()) {
        pause = 1;
      } else {
        pause = 0;
        this.mostSleepers = Math.max(this.mostSleepers, sleepers);
        if (!this.#ring()) await this.#moveTo(pending[0].due);
      }
    }
    this.#isWatching = false;
  }

  /** @param {number} due */
  #moveTo(due) {
    return this.move(async () => {
      if (this.isOpen && due > this.elapsed) return this.#advance(Math.ceil((due - this.elapsed) * 1000) / 1e6);
    });
  }

  /** Earliest first. */
  #pending() {
    for (const timer of this.#timers) if (timer.isOver) this.#timers.delete(timer);
    return [...this.#timers].filter((it) => it.isPending).sort((one, other) => one.due - other.due);
  }

  #ring() {
    const due = this.#pending().filter((it) => it.due <= this.elapsed && !it.isRung);
    for (const timer of due) timer.ring();
    return due.length > 0;
  }
}

exports.Timekeeper = Timekeeper;
