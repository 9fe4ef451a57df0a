import { h } from "../dom.js";
import { textWidth } from "./marks.js";
import { shareOf, ticksOf } from "./numbers.js";

/** @import { Format } from "./marks.js" */
/** @import { Range } from "./numbers.js" */
/** @import { Size } from "./plot.js" */

const TOP = 10;
const BOTTOM = 24;
const LABEL_GAP = 8;

/**
 * Lays out a plot with a value axis on its left, as wide as its labels need.
 * @param {Range} range
 * @param {Format} format
 * @param {Size} size
 */
export function valueAxis(range, format, { width, height }, rightMargin = 6) {
  const ticks = ticksOf(range);
  const left = Math.min(Math.max(...ticks.map((tick) => textWidth(format(tick)))) + LABEL_GAP + 2, width / 2);
  const right = width - rightMargin;
  const bottom = height - BOTTOM;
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
  return { left, right, top: TOP, bottom, labelY: bottom + BOTTOM / 2 + 2, y, drawing };
}
