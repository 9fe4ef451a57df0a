// Primitives that work on one number: they round it, write it as text, or read it from text.

import * as numbers from "../numbers.js";

/** @import { Meter } from "../steps.js" */

const MAX_DIGITS = 100;

/**
 * A count of digits, or null if the number is not one.
 * @param {number} given
 */
function countOf(given, least = -MAX_DIGITS) {
  const whole = numbers.asWhole(given);
  return whole !== null && whole >= least && whole <= MAX_DIGITS ? whole : null;
}

/** @type {(x: number, digits: number) => number | null} */
export function round(x, digits) {
  const count = countOf(digits);
  return count === null ? null : numbers.rounded(x, count);
}

/** @type {(meter: Meter, x: number, digits: number, isGrouped: boolean, symbol: string) => string | null} */
export function figure(meter, x, digits, isGrouped, symbol) {
  const count = countOf(digits);
  return count === null ? null : meter.built(numbers.figure(x, count, isGrouped, symbol));
}

/** @type {(x: number, digits: number) => string | null} */
export function significant(x, digits) {
  const count = countOf(digits, 1);
  return count === null ? null : numbers.withoutTrailingZeros(numbers.figure(x, numbers.decimalsFor(x, count), true));
}

/** @type {(x: number, width: number) => string | null} */
export function pad(x, width) {
  const count = countOf(width, 0);
  if (count === null) return null;
  const text = numbers.figure(x, 0);
  return text.startsWith("-") ? `-${text.slice(1).padStart(count - 1, "0")}` : text.padStart(count, "0");
}

/** @type {(meter: Meter, value: string | number) => number | null} */
export function number(meter, value) {
  if (typeof value === "number") return value;
  meter.spendOnText(value);
  return numbers.parseNumber(value);
}

/**
 * `PI` is not exact, so its sine would be 1e-16.
 * @type {(result: number, angle: number) => number}
 */
const zeroIfNoise = (result, angle) => (Math.abs(result) < 1e-15 * Math.min(Math.abs(angle), 1e6) ? 0 : result);

/** @param {number} x */
export const sin = (x) => zeroIfNoise(Math.sin(x), x);

/** @param {number} x */
export const cos = (x) => zeroIfNoise(Math.cos(x), x);

/**
 * Adding zero turns minus zero, which would turn the angle round, into zero.
 * @type {(y: number, x: number) => number}
 */
export const atan2 = (y, x) => Math.atan2(y + 0, x + 0);

/**
 * The complementary error function, which JavaScript lacks. It agrees with C's to about 15 digits.
 * @type {(x: number) => number}
 */
export function erfc(x) {
  if (x <= -1) return 2 - erfc(-x);
  if (x > 28) return 0;
  if (x < 1) {
    // The Taylor series of erf, from its small end.
    let series = 0;
    for (let n = 22; n >= 0; n--) series = 1 / (2 * n + 1) - (series * x * x) / (n + 1);
    return 1 - (2 * x * series) / Math.sqrt(Math.PI);
  }
  // Laplace's continued fraction, from its far end.
  let fraction = x;
  for (let n = Math.ceil(220 / (x * x)) + 16; n > 0; n--) fraction = x + n / 2 / fraction;
  // The square of `coarse` is exact, so that the exponential keeps its digits for a large `x`.
  const coarse = Math.fround(x);
  return (Math.exp(-coarse * coarse) * Math.exp((coarse - x) * (coarse + x))) / (fraction * Math.sqrt(Math.PI));
}
