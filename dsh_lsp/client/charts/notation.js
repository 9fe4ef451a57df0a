// How the charts of a card with formulas write numbers, and choose round ones for their axes.

import { cleaned, decimalsFor, figure, rounded, withoutTrailingZeros } from "../interpreter/formulas/numbers.js";
import { isCurrencySign, withUnit } from "../units.js";
import { rangeOf } from "./numbers.js";

/** @import { Notation, Range } from "./types.js" */

/** @type {Record<string, string>} */
const UNIT_OF_FORMAT = { currency: "$", percent: "%" };
const ROUND_STEPS = [1, 2, 2.5, 5, 10, 20];
// Outside these sizes, a number is written with an exponent.
const SMALLEST_PLAIN = 1e-9;
const LARGEST_PLAIN = 1e15;
const TOLERANCE = 1e-9;

// Numbers are rounded by the formulas' own rule, so that a chart and the text beside it agree to the cent.
/** @typedef {(value: number) => string} Writer */
/** @type {Writer} */
const withCents = (value) => figure(value, 2, true);
/** @type {(significantDigits: number) => Writer} It shows at least two decimals' worth, and no trailing zeros. */
const withDigits = (significantDigits) => (value) =>
  withoutTrailingZeros(figure(value, Math.max(decimalsFor(value, significantDigits), 2), true));
const asValue = withDigits(4);
const asTick = withDigits(12);

/** @type {(chart: { unit?: string, valueFormat?: string }) => Notation} */
export function notationOf({ unit: ownUnit, valueFormat = "number" }) {
  const unit = ownUnit || UNIT_OF_FORMAT[valueFormat] || "";
  const isMoney = valueFormat === "currency" || isCurrencySign(unit);
  /** @param {number[]} ticks */
  const areCents = (ticks) => !ticks.every(Number.isInteger) && ticks.every((tick) => rounded(tick, 2) === tick);
  return {
    unit,
    format(value) {
      const hasCents = Number.isInteger(value) ? valueFormat === "currency" : isMoney && Math.abs(value) >= 0.01;
      return withUnit(written(value, hasCents ? withCents : asValue), unit);
    },
    scale: (values, wish) =>
      roundScale(values, wish, unit, (ticks) => (isMoney && areCents(ticks) ? withCents : asTick)),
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
    format: (value) => written(value, areYears ? String : asValue),
    scale: (numbers, wish) => roundScale(numbers, wish, "", () => (areYears ? String : asTick)),
  };
}

/** @type {(value: number, write: Writer) => string} */
function written(value, write) {
  const size = Math.abs(value);
  if (size === 0 || (size >= SMALLEST_PLAIN && size < LARGEST_PLAIN)) return write(value);
  return value.toExponential(3).replace(/\.?0*e/, "e");
}

/**
 * @param {number[]} values
 * @param {Parameters<Notation["scale"]>[1]} wish
 * @param {string} unit
 * @param {(ticks: number[]) => Writer} writerFor
 * @returns {ReturnType<Notation["scale"]>}
 */
function roundScale(values, { mostSteps, fromZero }, unit, writerFor) {
  const extent = extentToShow(values, fromZero);
  const ticks = roundTicks(extent, mostSteps, values.every(Number.isInteger));
  const write = writerFor(ticks);
  return {
    ...rangeOf([extent.min, extent.max, ...ticks]),
    ticks: ticks.map((value) => {
      const bare = written(value, write);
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
    return Array.from({ length: steps + 1 }, (_, index) => cleaned((first + index) * step)).filter(Number.isFinite);
  }
  return [min, max];
}
