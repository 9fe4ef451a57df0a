// What both kinds of program need to know about values.

/** @import { Control, Item, NodeOf, Value } from "../view.js" */

/** @type {(value: unknown) => value is number} */
export const isFiniteNumber = (value) => Number.isFinite(value);

/**
 * A record's own field. Names such as `constructor` and `__proto__` are fields like any other.
 * @type {(record: Item, key: string) => Value | undefined}
 */
export const fieldOf = (record, key) => (Object.hasOwn(record, key) ? record[key] : undefined);

/** @type {(control: Control, value: number) => number} */
export function clamped(control, value) {
  if (control.kind === "rating") return Math.min(Math.max(Math.round(value), 0), control.max);
  const { min = -Infinity, max = Infinity } = /** @type {NodeOf<"number">} */ (control);
  return Math.min(Math.max(value, min), max);
}
