// How the charts of a card with formulas write numbers, and choose round ones for their axes.

import { isCurrencySign, withUnit } from "../units.js";
import { denoised, rangeOf } from "./numbers.js";

/** @import { Notation, Range } from "./types.js" */

/** @type {Record<string, string>} */
const UNIT_OF_FORMAT = { currency: "$", percent: "%" };
const ROUND_STEPS = [1, 2, 2.5, 5, 10, 20];
// Outside these sizes, a number is written with an exponent.
const SMALLEST_PLAIN = 1e-9;
const LARGEST_PLAIN = 1e15;
const TOLERANCE = 1e-9;

// Numbers are written as the card's formulas write them, whatever the reader's locale.
const numberFormat = (/** @type {Intl.NumberFormatOptions} */ options) => new Intl.NumberFormat("en-US", options);
const FIGURE = numberFormat({
  maximumFractionDigits: 2,
  maximumSignificantDigits: 4,
  roundingPriority: "morePrecision",
});
const CENTS = numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
const EXACT = numberFormat({ maximumFractionDigits: 20 });
const EXACT_CENTS = numberFormat({ minimumFractionDigits: 2, maximumFractionDigits: 20 });
const YEAR = numberFormat({ maximumFractionDigits: 2, useGrouping: false });

/** @type {(chart: { unit?: string, valueFormat?: string }) => Notation} */
export function notationOf({ unit: ownUnit, valueFormat = "number" }) {
  const unit = ownUnit || UNIT_OF_FORMAT[valueFormat] || "";
  const isMoney = valueFormat === "currency" || isCurrencySign(unit);
  return {
    unit,
    format(value) {
      const hasCents = Number.isInteger(value) ? valueFormat === "currency" : isMoney && Math.abs(value) >= 0.01;
      return withUnit(written(value, hasCents ? CENTS : FIGURE), unit);
    },
    scale: (values, wish) =>
      roundScale(values, wish, unit, (ticks) => (isMoney && !ticks.every(Number.isInteger) ? EXACT_CENTS : EXACT)),
  };
}

/**
 * For a scatter's x, which has no unit. Years get no separator.
 * @type {(values: number[]) => Notation}
 */
export function notationAcross(values) {
  const areYears = values.every((value) => Number.isInteger(value) && value >= 1000 && value < 3000);
  return {
    unit: "",
    format: (value) => written(value, areYears ? YEAR : FIGURE),
    scale: (numbers, wish) => roundScale(numbers, wish, "", () => (areYears ? YEAR : EXACT)),
  };
}

/** @type {(value: number, format: Intl.NumberFormat) => string} */
function written(value, format) {
  const size = Math.abs(value);
  if (size === 0) return format.format(0); // Never a minus zero.
  if (size >= SMALLEST_PLAIN && size < LARGEST_PLAIN) return format.format(denoised(value));
  return value.toExponential(3).replace(/\.?0*e/, "e");
}

/**
 * @param {number[]} values
 * @param {Parameters<Notation["scale"]>[1]} wish
 * @param {string} unit
 * @param {(ticks: number[]) => Intl.NumberFormat} formatFor
 * @returns {ReturnType<Notation["scale"]>}
 */
function roundScale(values, { mostSteps, fromZero }, unit, formatFor) {
  const extent = extentToShow(values, fromZero);
  const ticks = roundTicks(extent, mostSteps, values.every(Number.isInteger));
  const format = formatFor(ticks);
  return {
    ...rangeOf([extent.min, extent.max, ...ticks]),
    ticks: ticks.map((value) => {
      const bare = written(value, format);
      return { value, label: withUnit(bare, unit), bare };
    }),
  };
}

/**
 * An axis includes 0, unless it need not and that would squeeze the data into less than half of it.
 * @type {(values: number[], fromZero: boolean) => Range}
 */
function extentToShow(values, fromZero) {
  const data = rangeOf(values);
  const size = Math.max(-data.min, data.max);
  if (!(size > 1e-300)) return { min: 0, max: 1 };
  const spread = (data.max - data.min) / size;
  const isNarrowBand = spread < 0.5 && spread > TOLERANCE;
  return isNarrowBand && !fromZero ? data : rangeOf([0, data.min, data.max]);
}

/**
 * The multiples of the smallest round step that covers the range in so many steps. Whole data gets whole ticks.
 * @type {(range: Range, mostSteps: number, isWhole: boolean) => number[]}
 */
function roundTicks({ min, max }, mostSteps, isWhole) {
  const leastStep = Math.max(max / mostSteps - min / mostSteps, isWhole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(leastStep));
  for (const step of ROUND_STEPS.map((multiple) => multiple * power)) {
    const first = Math.floor(min / step + TOLERANCE);
    const steps = Math.ceil(max / step - TOLERANCE) - first;
    if (steps > mostSteps || (isWhole && !Number.isInteger(step))) continue;
    return Array.from({ length: steps + 1 }, (_, index) => denoised((first + index) * step)).filter(Number.isFinite);
  }
  return [min, max];
}
