// The value axis on the left of a plot, and the grid that goes with it.

import { h } from "../dom.js";
import { LINE_HEIGHT, widest } from "./labels.js";
import { shareOf } from "./numbers.js";

/** @import { Look, Size } from "./types.js" */

const TOP = 10;
const LABEL_GAP = 8;
const BOTTOM = LABEL_GAP + LINE_HEIGHT;
const LEAST_MARGIN = 6;
const LEAST_STEP_HEIGHT = 26;
const MOST_STEPS = 7;

/**
 * Lays out a plot beside an axis that is as wide as its labels need.
 * @param {number[]} values
 * @param {Look} look
 * @param {Size} size
 * @param {{ fromZero: boolean, leastWidth: number, overhang: number }} needs the least width of the plot itself, and
 *   how far the labels below it can stick out at either end
 */
export function valueAxis(values, { notation, thresholds }, size, { fromZero, leastWidth, overhang }) {
  const mostSteps = Math.min(Math.max(Math.floor((size.height - TOP - BOTTOM) / LEAST_STEP_HEIGHT), 3), MOST_STEPS);
  const scale = notation.scale([...values, ...thresholds.map(({ value }) => value)], { mostSteps, fromZero });
  const [whole, bare] = [scale.ticks.map((tick) => tick.label), scale.ticks.map((tick) => tick.bare)];
  // A long unit would leave the plot no room, so it is then written once, above the axis.
  const isUnitAbove = widest(whole) > size.width / 4 && widest(whole) - widest(bare) > 2 * LINE_HEIGHT;
  const labels = isUnitAbove ? bare : whole;

  const left = Math.max(widest(labels) + LABEL_GAP + 2, overhang);
  const margin = Math.max(overhang, LEAST_MARGIN);
  const right = Math.max(size.width - margin, left + leastWidth);
  // A threshold at the very top has its label above it.
  const top = thresholds.length > 0 ? TOP + LINE_HEIGHT / 2 : TOP;
  const bottom = Math.max(size.height - BOTTOM, top + labels.length * LINE_HEIGHT);
  /** @param {number} value */
  const y = (value) => bottom - shareOf(value, scale) * (bottom - top);

  const grid = h(
    "g",
    { class: "value-axis", "aria-hidden": "true" },
    scale.ticks.flatMap(({ value }, index) => [
      h("line", { class: value === 0 ? "baseline" : "gridline", x1: left, x2: right, y1: y(value), y2: y(value) }),
      h("text", { x: left - LABEL_GAP, y: y(value), "text-anchor": "end" }, labels[index]),
    ]),
    scale.min < 0 && scale.max > 0 && h("line", { class: "baseline", x1: left, x2: right, y1: y(0), y2: y(0) }),
  );
  return {
    left,
    right,
    top,
    bottom,
    y,
    width: right + margin,
    labelTop: bottom + LABEL_GAP,
    grid,
    above: isUnitAbove && h("div", { class: "axis-title" }, notation.unit),
  };
}
