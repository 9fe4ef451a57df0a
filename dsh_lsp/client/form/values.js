// The values that each kind of control can take.

import { parts } from "../interpreter/formulas/primitives/dates.js";
import { RECORD, typeOf } from "../interpreter/formulas/values.js";
import { clamped, fieldOf, isFiniteNumber } from "../interpreter/values.js";

/** @import { Control, Item, NodeOf, Option, Scalar } from "../view.js" */

/**
 * What a control makes of a value that was stored earlier, or undefined if it cannot take it. The author may have
 * changed the control since, and storage can hold anything.
 * @type {(control: Control, value: unknown, isPlain: boolean) => Scalar | null | undefined}
 */
export function accepted(control, value, isPlain) {
  /** @param {boolean} fits */
  const keptIf = (fits) => (fits ? /** @type {Scalar | null} */ (value) : undefined);
  switch (control.kind) {
    case "number":
      return keptIf(isFiniteNumber(value) || value === emptyBox(isPlain));
    case "date":
      return keptIf(value === null || isDate(value));
    case "rating":
      return keptIf(isFiniteNumber(value) && clamped(control, value) === value);
    case "slider":
    case "stepper":
      return isFiniteNumber(value) && clamped(control, value) === value ? onGrid(control, value) : undefined;
    case "select":
    case "radio":
    case "choice":
      return keptIf(control.options.some((option) => option.value === value));
    case "switch":
    case "checkbox":
      return keptIf(typeof value === "boolean");
    case "chart":
      // In our own programs the categories can follow other controls, so any text may be one.
      return keptIf(typeof value === "string" && (!isPlain || value === "" || control.categories.includes(value)));
    default:
      return keptIf(typeof value === "string");
  }
}

/**
 * The value of a number box that has been cleared.
 * @param {boolean} isPlain
 */
export const emptyBox = (isPlain) => (isPlain ? "" : null);

/** @type {(value: unknown) => value is string} */
export const isDate = (value) => typeof value === "string" && parts(value) !== null;

/**
 * Whether a typed number or date is beyond one of its box's ends.
 * @type {(control: Control) => boolean}
 */
export function isOutsideEnds(control) {
  if (control.kind !== "number" && control.kind !== "date") return false;
  const { value, min, max } = control;
  if (value === undefined || value === null) return false;
  return (min !== undefined && value < min) || (max !== undefined && value > max);
}

/**
 * The value after one press of a stepper's button. As in the host, it snaps to the steps and then to the ends.
 * @type {(stepper: NodeOf<"stepper">, direction: 1 | -1) => number}
 */
export function stepped(stepper, direction) {
  const { min, step, value } = stepper;
  return clamped(stepper, afterSteps(stepper, Math.round((Number(value) + direction * step - min) / step)));
}

/**
 * The nearest value that a reader can reach. A stepper reaches its `max` even if that is between two steps.
 * @type {(control: NodeOf<"slider" | "stepper">, value: number) => number}
 */
function onGrid(control, value) {
  if (control.kind === "stepper" && value === control.max) return value;
  const steps = Math.round((value - control.min) / control.step);
  const nearest = afterSteps(control, steps);
  if (Math.abs(nearest - value) < control.step * 1e-9) return value;
  return nearest > control.max ? afterSteps(control, steps - 1) : nearest;
}

/**
 * Rounded to the decimals of `min` and `step`, so that three steps of 0.1 are 0.3.
 * @type {(control: { min: number, step: number }, steps: number) => number}
 */
function afterSteps({ min, step }, steps) {
  return Number((min + steps * step).toFixed(Math.min(Math.max(decimalsOf(min), decimalsOf(step)), 100)));
}

/** @param {number} number */
function decimalsOf(number) {
  const [digits, exponent] = number.toExponential().split("e");
  return Math.max((digits.split(".")[1] ?? "").length - Number(exponent), 0);
}

/**
 * The ticked values of a checklist, as text and in option order.
 * @type {(checklist: { options: Option[], value?: Scalar | null }) => string[]}
 */
export function ticked({ options, value }) {
  const listed = String(value ?? "")
    .split(",")
    .map((part) => part.trim());
  return options.map((option) => String(option.value)).filter((candidate) => listed.includes(candidate));
}

/** @type {(checklist: { options: Option[], value?: Scalar | null }, clicked: Option) => string} */
export function toggled(checklist, clicked) {
  const before = ticked(checklist);
  const values = checklist.options.map((option) => String(option.value));
  return values.filter((candidate) => before.includes(candidate) !== (candidate === String(clicked.value))).join(",");
}

/**
 * What each row of a list is called. One field serves all rows: `itemLabel`, or else the first that holds text.
 * @type {(items: Item[], itemLabel?: string) => string[]}
 */
export function rowLabels(items, itemLabel) {
  const records = items.map((item) => (typeOf(item) === RECORD ? item : {}));
  const key = itemLabel ?? records.flatMap(Object.entries).find(([, value]) => typeof value === "string")?.[0];
  return records.map((record, index) => {
    const label = key === undefined ? undefined : fieldOf(record, key);
    return label === undefined || typeof label === "object" ? `[${index}]` : String(label);
  });
}
