import { h } from "../dom.js";
import { LINE_HEIGHT, widest } from "./labels.js";
import { shareOf, ticksOf } from "./numbers.js";

/** @import { Format } from "./marks.js" */
/** @import { Range } from "./numbers.js" */
/** @import { Size } from "./plot.js" */

const TOP = 10;
const LABEL_GAP = 8;
const BOTTOM = LABEL_GAP + LINE_HEIGHT;

/**
 * Lays out a plot with a value axis on its left, as wide as its labels need, and at least a line of text's width for
 * each of the labels that go below it.
 * @param {Range} range
 * @param {Format} format
 * @param {Size} size
 * @param {{ labelCount: number, rightMargin?: number }} below
 */
export function valueAxis(range, format, size, { labelCount, rightMargin = 6 }) {
  const ticks = ticksOf(range);
  const left = widest(ticks.map(format)) + LABEL_GAP + 2;
  const right = Math.max(size.width - rightMargin, left + labelCount * LINE_HEIGHT);
  const bottom = Math.max(size.height - BOTTOM, TOP + ticks.length * LINE_HEIGHT);
  /** @param {number} value */
  const y = (value) => bottom - shareOf(value, range) * (bottom - TOP);
  const drawing = h(
    "g",
    { class: "value-axis", "aria-hidden": "true" },
    ticks.flatMap((tick) => [
      h("line", { class: "gridline", x1: left, x2: right, y1: y(tick), y2: y(tick) }),
      h("text", { x: left - LABEL_GAP, y: y(tick), "text-anchor": "end" }, format(tick)),
    ]),
    h("line", { class: "baseline", x1: left, x2: right, y1: y(0), y2: y(0) }),
  );
  return { left, right, top: TOP, bottom, width: right + rightMargin, labelTop: bottom + LABEL_GAP, y, drawing };
}
