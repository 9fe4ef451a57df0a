// Primitives on lists. `count` and `indexOf` also take a checklist's value, which is text joined by commas.

import { add, cleaned, floor } from "../numbers.js";
import { compare, equals } from "../operators.js";
import { requireListSize } from "../steps.js";
import { BOOLEAN, NUMBER, TEXT, itemOf, show, typesOf } from "../values.js";
import { parts } from "./dates.js";

/** @import { Value } from "../../../view.js" */
/** @import { Meter } from "../steps.js" */

/** @type {(meter: Meter, first: number, last: number, step: number) => number[] | null} */
export function seq(meter, first, last, step) {
  const strides = (last - first) / step;
  if (!Number.isFinite(strides)) return null;
  const size = Math.max(floor(strides) + 1, 0);
  requireListSize(size);
  meter.spend(size);
  const isWhole = Number.isInteger(first) && Number.isInteger(step);
  const items = [];
  for (let index = 0; index < size; index++) {
    items.push(isWhole ? first + index * step : cleaned(add(first, index * step)));
  }
  return items;
}

/** @type {(meter: Meter, checklist: string) => string[]} */
function ticked(meter, checklist) {
  meter.spend(checklist.length);
  return checklist ? [...new Set(checklist.split(",").map((part) => part.trim()))] : [];
}

/** @type {(meter: Meter, items: Value[] | string) => number} */
export const count = (meter, items) => (typeof items === "string" ? ticked(meter, items) : items).length;

/** @type {(meter: Meter, items: Value[]) => items is number[]} */
export const areNumbers = (meter, items) => {
  meter.spend(items.length);
  return items.every((item) => typeof item === "number");
};

/** @type {(meter: Meter, items: Value[]) => number | null} */
export const total = (meter, items) => (areNumbers(meter, items) ? items.reduce(add, 0) : null);

/** @type {(meter: Meter, items: Value[]) => number | null} */
export const product = (meter, items) => (areNumbers(meter, items) ? items.reduce((a, b) => a * b, 1) : null);

/**
 * `min` or `max`: of numbers or of dates, given one by one or in lists.
 * @type {(direction: 1 | -1) => (meter: Meter, ...operands: Value[]) => Value}
 */
export function extreme(direction) {
  return (meter, ...operands) => {
    meter.spend(operands.reduce((/** @type {number} */ size, it) => size + (Array.isArray(it) ? it.length : 1), 0));
    const items = operands.some(Array.isArray) ? /** @type {Value[]} */ ([]).concat(...operands) : operands;
    const areOrdered = typesOf(items) === NUMBER || items.every((item) => typeof item === "string" && parts(item));
    if (!areOrdered || items.length === 0) return null;
    return items.reduce((best, item) => (compare(item, best) === direction ? item : best));
  };
}

/** @type {(meter: Meter, items: Value[], field?: string | number) => Value[] | null} */
export function sort(meter, items, field) {
  meter.spend(items.length);
  /** @type {any[]} */
  let keys = field === undefined ? items : items.map((item) => itemOf(item, field));
  const types = typesOf(keys);
  if (![0, NUMBER, TEXT, BOOLEAN].includes(types)) return null;
  if (types === TEXT) keys.forEach((key) => meter.spendOnText(key));
  if (types === NUMBER) keys = keys.map(cleaned); // Numbers that differ only by noise keep their order.
  return [...items.keys()].sort((a, b) => compare(keys[a], keys[b])).map((index) => items[index]);
}

/**
 * No value if it is not found and an item has none, since that item might have been it.
 * @type {(meter: Meter, items: Value[] | string, wanted: Value) => number | null}
 */
export function indexOf(meter, items, wanted) {
  if (typeof items === "string") return indexOf(meter, ticked(meter, items), show(wanted));
  meter.spend(items.length);
  const index = items.findIndex((item) => equals(meter, item, wanted));
  return index < 0 && items.includes(null) ? null : index;
}

/** @type {(meter: Meter, items: Value[], separator: string) => string | null} */
export function join(meter, items, separator) {
  if ((typesOf(items) & ~(NUMBER | TEXT | BOOLEAN)) === 0) return meter.joined(items, separator);
  meter.spend(items.length);
  return null;
}
