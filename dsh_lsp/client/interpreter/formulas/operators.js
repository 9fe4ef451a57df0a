// The binary operators that need both operands. Types never convert, and no value spreads.

import { add, areEqual, remainder } from "./numbers.js";
import { itemOf, typeOf } from "./values.js";

/** @import { Value } from "../../view.js" */
/** @import { Meter } from "./steps.js" */
/** @typedef {(meter: Meter, a: Value, b: Value) => Value} Operator */

const STEPS_PER_PAIR = 4; // Of the items of two lists or records that are compared.

/** @param {number} result */
const finite = (result) => (Number.isFinite(result) ? result : null);

/** @type {Operator} */
function plus(meter, a, b) {
  if (typeof a === "number" && typeof b === "number") return finite(add(a, b));
  return typeof a === "string" || typeof b === "string" ? meter.built(meter.textOf(a) + meter.textOf(b)) : null;
}

/** @type {(holds: (order: number) => boolean) => Operator} */
function ordering(holds) {
  return (meter, a, b) => {
    if (typeof a === "number" && typeof b === "number") return holds(areEqual(a, b) ? 0 : a - b);
    if (typeof a !== "string" || typeof b !== "string") return null;
    meter.spendOnText(a);
    meter.spendOnText(b);
    return holds(compare(a, b));
  };
}

/** @type {<T>(a: T, b: T) => number} */
export const compare = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

/**
 * Values of different types are unequal. Lists and records are equal if all that they hold is.
 * @type {(meter: Meter, a: Value, b: Value) => boolean | null}
 */
export function equals(meter, a, b) {
  if (typeof a === "number" && typeof b === "number") return areEqual(a, b);
  if (a === null || b === null) return null;
  if (typeOf(a) !== typeOf(b)) return false;
  if (typeof a === "string") meter.spendOnText(a);
  return typeof a === "object" ? haveEqualContents(meter, a, b) : a === b;
}

/**
 * Every pair is looked at, so that the count of steps does not depend on the order of a record's keys.
 * @type {(meter: Meter, left: Value, right: Value) => boolean}
 */
function haveEqualContents(meter, left, right) {
  let areAllEqual = true;
  /** @type {[any, any][]} */
  const pairs = [[left, right]];
  for (let pair = pairs.pop(); pair; pair = pairs.pop()) {
    const [a, b] = pair;
    if (typeOf(a) !== typeOf(b)) {
      areAllEqual = false;
    } else if (Array.isArray(a)) {
      meter.spend(STEPS_PER_PAIR * a.length);
      if (a.length === b.length) a.forEach((item, index) => pairs.push([item, b[index]]));
      else areAllEqual = false;
    } else if (typeof a === "object" && a !== null) {
      const keys = Object.keys(a);
      meter.spend(STEPS_PER_PAIR * keys.length);
      const haveSameKeys = keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key));
      if (haveSameKeys) keys.forEach((key) => pairs.push([a[key], b[key]]));
      else areAllEqual = false;
    } else if (a !== null && !equals(meter, a, b)) {
      areAllEqual = false;
    }
  }
  return areAllEqual;
}

/** @type {Record<string, Operator>} */
export const OPERATORS = {
  "+": plus,
  "-": (_, a, b) => (typeof a === "number" && typeof b === "number" ? finite(add(a, -b)) : null),
  "*": (_, a, b) => (typeof a === "number" && typeof b === "number" ? finite(a * b) : null),
  "/": (_, a, b) => (typeof a === "number" && typeof b === "number" ? finite(a / b) : null),
  "%": (_, a, b) => (typeof a === "number" && typeof b === "number" ? finite(remainder(a, b)) : null),
  "**": (_, a, b) => (typeof a === "number" && typeof b === "number" ? finite(a ** b) : null),
  "<": ordering((order) => order < 0),
  "<=": ordering((order) => order <= 0),
  ">": ordering((order) => order > 0),
  ">=": ordering((order) => order >= 0),
  "==": equals,
  "!=": (meter, a, b) => {
    const isEqual = equals(meter, a, b);
    return isEqual === null ? null : !isEqual;
  },
  "[]": (_, container, key) => itemOf(container, key),
};
