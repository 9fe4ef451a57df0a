// The values of formulas: a number, text, a boolean, a list, a record, or no value, which is null.
// Lists and records are shared, so none is ever changed.

import { fieldOf } from "../values.js";
import { asWhole, numberAsText } from "./numbers.js";

/** @import { Item, Value } from "../../view.js" */

export const NO_VALUE = "–";

/** One bit for each type, so that a set of types is a number. */
export const [NONE, NUMBER, TEXT, BOOLEAN, LIST, RECORD] = [1, 2, 4, 8, 16, 32];

/** @param {Value} value */
export function typeOf(value) {
  if (typeof value === "number") return NUMBER;
  if (typeof value === "string") return TEXT;
  if (typeof value === "boolean") return BOOLEAN;
  return value === null ? NONE : Array.isArray(value) ? LIST : RECORD;
}

/** @type {(values: Value[]) => number} */
export const typesOf = (values) => values.reduce((/** @type {number} */ types, value) => types | typeOf(value), 0);

/**
 * The text of a single value. A list or a record has none of its own.
 * @type {(value: Value) => string}
 */
export function show(value) {
  if (typeof value === "string") return value;
  if (typeof value === "number") return numberAsText(value);
  return typeof value === "boolean" ? String(value) : NO_VALUE;
}

/**
 * False for `false`, 0, empty text and an empty list.
 * @type {(value: Value) => boolean | null}
 */
export function truthOf(value) {
  if (typeof value === "boolean" || value === null) return value;
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

/**
 * `xs[0]`, `r.name` and `r[key]`.
 * @type {(container: Value, key: Value) => Value}
 */
export function itemOf(container, key) {
  if (typeof container !== "object" || container === null) return null;
  if (Array.isArray(container)) return typeof key === "number" ? (container[asWhole(key) ?? -1] ?? null) : null;
  return typeof key === "string" || typeof key === "number" ? (fieldOf(container, show(key)) ?? null) : null;
}

/**
 * Sets a field of a record that is being made. Assigning to `__proto__` would change its prototype instead.
 * @type {(record: Item, key: string, value: Value) => void}
 */
export function setField(record, key, value) {
  if (key === "__proto__") Object.defineProperty(record, key, { value, enumerable: true, configurable: true });
  else record[key] = value;
}
