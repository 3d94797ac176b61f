// Figures, instants and lengths of time, as people read them.

export const SECOND = 1e6;
const UNITS = [[86400, "d"], [3600, "h"], [60, "m"], [1, "s"]];
const PERIODS = { 1: "second", 60: "minute", 3600: "hour", 86400: "day", month: "month" };

export const figure = (number) => number.toLocaleString("en-US");

export const count = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;

/** An RFC 3339 instant in microseconds, which is what the server counts in. `Date` would drop the last three digits. */
export const micros = (instant) =>
  Date.parse(`${instant.slice(0, 19)}Z`) * 1000 + Math.round(Number(`0${instant.slice(19, -1)}`) * SECOND);

export const day = (instant) => instant.slice(0, 10);

export const time = (instant) => instant.slice(11, 19);

export const milliseconds = (instant) => `.${instant.slice(20, -1).padEnd(3, "0").slice(0, 3)}`;

/** The two largest units, as in "3d 4h". Seconds are rounded up, as they are in Retry-After. */
export function duration(seconds) {
  if (seconds < 1) return `${Math.ceil(seconds * 1000)}ms`;
  if (seconds < 10) return `${Math.ceil(seconds * 10) / 10}s`;
  const whole = Math.ceil(seconds);
  const largest = UNITS.findIndex(([length]) => whole >= length);
  const [[length, unit], [lesser, lesserUnit] = [Infinity]] = UNITS.slice(largest);
  const rest = Math.floor((whole % length) / lesser);
  return `${figure(Math.floor(whole / length))}${unit}${rest ? ` ${rest}${lesserUnit}` : ""}`;
}

/** A plan's limit in words, as in "60 per minute, aligned window". */
export function terms({ allow, per, window }) {
  const amount = allow === null ? "any number" : figure(allow);
  if (window === "in-flight") return `${amount} at once`;
  if (window === "run") return `${amount} in a row, less than ${duration(per)} apart`;
  if (window === "bucket") return `${amount} from a bucket that refills`;
  return `${amount} per ${PERIODS[per] ?? duration(per)} (${window} window)`;
}

/** JSON with line breaks added. It is not parsed and rewritten, which would round numbers and drop repeated members. */
export function indented(text) {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  const line = (change) => `\n${"  ".repeat(Math.min((depth += change), 20))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, (token) => {
    if (token === "{" || token === "[") return token + line(1);
    if (token === "}" || token === "]") return line(-1) + token;
    if (token === ",") return token + line(0);
    return token === ":" ? ": " : token.trim();
  });
}
