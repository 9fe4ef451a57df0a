// The host's expression semantics: no conversions, and `undefined` wherever an operator does not apply.

import { isFiniteNumber } from "../values.js";

/** @import { Scalar } from "../../view.js" */
/**
 * @typedef {Scalar | undefined} Value
 * @typedef {(name: string) => Value} Scope
 * @typedef {{ t: "lit", v: Scalar }
 *   | { t: "ref", name: string }
 *   | { t: "un", op: "-" | "!", a: Expression }
 *   | { t: "bin", op: string, a: Expression, b: Expression }
 *   | { t: "and" | "or", a: Expression, b: Expression }
 *   | { t: "cond", c: Expression, a: Expression, b: Expression }} Expression
 */

/** @type {(expression: Expression, scope: Scope) => Value} */
export function evaluate(expression, scope) {
  switch (expression.t) {
    case "lit":
      return expression.v;
    case "ref":
      return scope(expression.name);
    case "un": {
      const operand = evaluate(expression.a, scope);
      if (expression.op === "!") return !operand;
      return isFiniteNumber(operand) ? -operand : undefined;
    }
    case "bin":
      return binary(expression.op, evaluate(expression.a, scope), evaluate(expression.b, scope));
    case "and":
      return Boolean(evaluate(expression.a, scope) && evaluate(expression.b, scope));
    case "or":
      return Boolean(evaluate(expression.a, scope) || evaluate(expression.b, scope));
    case "cond":
      return evaluate(evaluate(expression.c, scope) ? expression.a : expression.b, scope);
  }
}

/** @type {Record<string, (a: number, b: number) => number>} */
const ARITHMETIC = { "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b };

/** @type {Record<string, (a: number | string, b: number | string) => boolean>} */
const ORDER = { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b };

/** @type {(operator: string, a: Value, b: Value) => Value} */
function binary(operator, a, b) {
  const numbers = isFiniteNumber(a) && isFiniteNumber(b);
  if (operator === "+") {
    if (typeof a === "string" || typeof b === "string") return `${a}${b}`;
    // The host checks every operator for overflow except this one.
    return numbers ? a + b : undefined;
  }
  if (operator === "==" || operator === "!=") {
    if (a === undefined || typeof a !== typeof b) return undefined;
    return operator === "==" ? a === b : a !== b;
  }
  if (Object.hasOwn(ORDER, operator)) {
    return numbers || (typeof a === "string" && typeof b === "string") ? ORDER[operator](a, b) : undefined;
  }
  const result = numbers && Object.hasOwn(ARITHMETIC, operator) ? ARITHMETIC[operator](a, b) : undefined;
  return isFiniteNumber(result) ? result : undefined;
}
