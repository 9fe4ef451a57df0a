// How charts read, place and print numbers.

/** @import { ValueFormat } from "../view.js" */
/** @typedef {{ min: number, max: number }} Range */

const GROUPED = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const DOLLARS = new Intl.NumberFormat(undefined, { style: "currency", currency: "USD" });

/** @type {Record<ValueFormat, (value: number) => string>} */
export const FORMATS = {
  number: GROUPED.format,
  currency: DOLLARS.format,
  // The host does not multiply by 100.
  percent: (value) => `${Number(value.toFixed(1))}%`,
};

/** @type {(values: (number | null)[]) => Range} */
export function rangeOf(values) {
  const numbers = values.filter((value) => value !== null);
  return { min: Math.min(...numbers), max: Math.max(...numbers) };
}

/**
 * A value axis includes 0 and ends exactly at the data's extreme.
 * @type {(values: (number | null)[]) => Range}
 */
export function axisRange(values) {
  const range = rangeOf([0, ...values]);
  return range.min === range.max ? { min: 0, max: 1 } : range;
}

/** @type {(range: Range) => number[]} */
export function ticksOf({ min, max }) {
  return [0, 0.25, 0.5, 0.75, 1].map((share) => min * (1 - share) + max * share);
}

/**
 * Where a value lies in a range, from 0 to 1. Halving keeps the widest ranges from overflowing.
 * @type {(value: number, range: Range) => number}
 */
export function shareOf(value, { min, max }) {
  const span = max / 2 - min / 2;
  return span === 0 ? 0.5 : (value / 2 - min / 2) / span;
}
