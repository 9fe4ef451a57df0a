// Where numbers lie among others.

/** @import { Range, Values } from "./types.js" */

/** @type {(values: Values) => number[]} */
export const withoutGaps = (values) => values.filter((value) => value !== null);

/** @type {(numbers: number[]) => Range} */
export function rangeOf(numbers) {
  return {
    min: numbers.reduce((least, number) => Math.min(least, number), Infinity),
    max: numbers.reduce((most, number) => Math.max(most, number), -Infinity),
  };
}

/**
 * Where a value lies in a range, from 0 to 1. Halving keeps the widest ranges from overflowing.
 * @type {(value: number, range: Range) => number}
 */
export function shareOf(value, { min, max }) {
  const span = max / 2 - min / 2;
  return span === 0 ? 0.5 : (value / 2 - min / 2) / span;
}
