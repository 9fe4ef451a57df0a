// How figures are printed and fitted.

import { NO_VALUE } from "../interpreter/formulas/values.js";
import { isCurrencySign, withUnit } from "../units.js";

/** @import { Scalar } from "../view.js" */

const GROUPED = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15 });
const UNGROUPED = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 15, useGrouping: false });

/**
 * The value beside a slider or in a stepper. Four digits are grouped only in money, since they may be a year.
 * @type {(value: Scalar | null, unit: string | undefined, card: { isPlain: boolean }) => string}
 */
export function readout(value, unit, { isPlain }) {
  if (isPlain) return String(value);
  if (typeof value !== "number") return NO_VALUE;
  const format = Math.abs(value) >= 10_000 || isCurrencySign(unit ?? "") ? GROUPED : UNGROUPED;
  return withUnit(format.format(value || 0), unit);
}

const NARROW = /[\s.,:;'|il]/;
const WIDE = /[%MWmw@\u2014\u2e80-\u{10ffff}]/u;

/**
 * Roughly how many ems a text takes in bold. Styles use it to shrink a long figure rather than break it, and scale
 * the font so that a digit is as wide as it is here.
 * @param {string} text
 */
export function emsOf(text) {
  return [...text].reduce((sum, each) => sum + (NARROW.test(each) ? 0.34 : WIDE.test(each) ? 1.05 : 0.62), 0);
}

/**
 * The width of the widest part that must not be broken. A line can break at a space, or beside a Chinese character.
 * @param {string} text
 */
export function emsOfLongestWord(text) {
  return text.split(/[ \n\u2e80-\u9fff]/).reduce((widest, word) => Math.max(widest, emsOf(word)), 1);
}

/**
 * Whether a table's cell is a number, perhaps with a sign or a short unit.
 * @param {string} text
 */
export function isFigure(text) {
  return text.length < 32 && /^[-+−±≈<>]?[A-Z]{0,3}\p{Sc}?[-−]?\d[\d,.:]* ?[^\d\s]{0,6}$/u.test(text);
}
