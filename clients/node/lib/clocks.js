// Makes `Date`, `Temporal.Now` and `performance.now` read another clock.

/**
 * @param {() => { now: number, monotonic: number } | undefined} read gives nothing to code that is on real time.
 * @returns {() => void} what puts everything back.
 */
function replaceClocks(read) {
  const undo = new DisposableStack();
  const replace = (owner, name, value) => {
    const before = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(owner, name, { value, writable: true, configurable: true });
    undo.defer(() => void (before ? Object.defineProperty(owner, name, before) : delete owner[name]));
  };
  const [RealDate, realNow, realMonotonic] = [Date, Date.now, performance.now.bind(performance)];
  const now = () => Math.floor(read()?.now ?? realNow());

  // A proxy shares the real prototype, so `instanceof` holds for dates from before, during and after.
  const BridgedDate = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (real, values, kind) => Reflect.construct(real, values.length ? values : [now()], kind),
  });
  replace(RealDate, "now", now);
  replace(RealDate.prototype, "constructor", BridgedDate);
  replace(globalThis, "Date", BridgedDate);
  replace(performance, "now", () => read()?.monotonic ?? realMonotonic());

  const { Now, Instant } = globalThis.Temporal ?? {}; // not every runner's environment passes it on
  if (Now && Instant) {
    const zoned = (zone = Now.timeZoneId()) => Instant.fromEpochMilliseconds(now()).toZonedDateTimeISO(zone);
    replace(Now, "instant", () => zoned().toInstant());
    replace(Now, "zonedDateTimeISO", zoned);
    for (const part of ["DateTime", "Date", "Time"]) {
      replace(Now, `plain${part}ISO`, (zone) => zoned(zone)[`toPlain${part}`]());
    }
  }
  return () => undo.dispose();
}

exports.replaceClocks = replaceClocks;
