// The values that each kind of control starts with and can take.

import { isFiniteNumber } from "./evaluate.js";

/** @import { Control, Item, NodeOf, Option, Scalar, Value } from "../program.js" */
/** @import { Row } from "./form.js" */

/** @type {(item: Item, key: string) => Value} */
export function itemField(item, key) {
  return Object.hasOwn(item, key) ? item[key] : undefined;
}

/** @type {(row: Row) => string} */
export function rowLabel({ list, index }) {
  const key = list.itemLabel ?? list.items.flatMap(Object.entries).find(([, value]) => typeof value === "string")?.[0];
  const label = key === undefined ? undefined : itemField(list.items[index], key);
  return String(label ?? `[${index}]`);
}

/** @param {NodeOf<"list">} list */
export function traitsOfRows(list) {
  return list.items.map((item, index) => ({ whole: JSON.stringify(item), name: rowLabel({ list, index }) }));
}

/**
 * A list row starts from the item's field that is named like the control, if its type fits.
 * @type {(control: Control, item: Item | undefined) => Scalar}
 */
export function startValue(control, item) {
  const seed = item && itemField(item, control.id);
  const value = seed !== undefined && typeof seed === typeof control.initial ? seed : control.initial;
  return typeof value === "number" ? clamp(control, value) : value;
}

/**
 * Whether a value entered earlier still suits a control, which the author may have changed since.
 * @type {(control: Control, value: unknown) => value is Scalar}
 */
export const suits = (control, value) => {
  switch (control.kind) {
    case "number":
      return value === "" || isFiniteNumber(value);
    case "slider":
    case "stepper":
    case "rating":
      return isFiniteNumber(value) && clamp(control, value) === value;
    case "select":
    case "radio":
    case "choice":
      return control.options.some((option) => option.value === value);
    case "chart":
      return value === "" || control.categories.some((category) => category === value);
    default:
      return typeof value === typeof control.initial;
  }
};

/** @type {(stepper: NodeOf<"stepper">, value: number, direction: 1 | -1) => number} */
export function stepped(stepper, value, direction) {
  const { min, step } = stepper;
  return clamp(stepper, min + Math.round((value + direction * step - min) / step) * step);
}

/**
 * The ticked values of a checklist, in option order.
 * @type {(options: Option[], value: Scalar) => string[]}
 */
export function ticked(options, value) {
  const listed = String(value)
    .split(",")
    .map((part) => part.trim());
  return options.map((option) => option.value).filter((candidate) => listed.includes(candidate));
}

/** @type {(options: Option[], value: Scalar, clicked: string) => string} */
export function toggled(options, value, clicked) {
  const before = ticked(options, value);
  const values = options.map((option) => option.value);
  return values.filter((candidate) => before.includes(candidate) !== (candidate === clicked)).join(",");
}

/** @type {(control: Control, value: number) => number} */
function clamp(control, value) {
  if (control.kind === "rating") return Math.min(Math.max(Math.round(value), 0), control.max);
  const { min = -Infinity, max = Infinity } = /** @type {NodeOf<"number">} */ (control);
  return Math.min(Math.max(value, min), max);
}
