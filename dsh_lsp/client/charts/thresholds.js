// A chart's `lines`: dashed lines across the plot, each with a label.

import { h } from "../dom.js";
import { LINE_HEIGHT, textWidth } from "./labels.js";
import { drawLegend, tip, tipText } from "./marks.js";

/** @import { Box, LegendEntry, Look, Point } from "./types.js" */
/** @typedef {{ left: number, right: number, bottom: number, y: (value: number) => number }} Frame */

const INSET = 4;
const LINE_GAP = 2;
const PLACES_ALONG = [1, 0, 0.75, 0.25, 0.5];
const DOT_RADIUS = 4;

/**
 * A label goes beside its line, where it covers no data. One that finds no such place is listed below the plot.
 * @param {Look} look
 * @param {Frame} frame
 * @param {() => Box[]} covered what the data covers, which is asked only if there are thresholds
 */
export function drawThresholds({ thresholds, notation }, frame, covered) {
  const levels = thresholds.map(({ value }) => frame.y(value));
  const taken = thresholds.length > 0 ? covered() : [];
  /** @type {LegendEntry[]} */
  const listed = [];
  const drawings = thresholds.map(({ value, label = "" }, index) => {
    const y = levels[index];
    const figure = notation.format(value);
    // A label with a number in it most likely gives the value already.
    const text = /\d/.test(label) ? label : `${label} ${figure}`.trim();
    const place = placesBeside(y, textWidth(text), frame).find(
      (box) => !taken.some((other) => overlap(box, other)) && !levels.some((level) => crosses(level, box)),
    );
    if (place) taken.push(place);
    else listed.push({ key: { class: "threshold" }, name: label, value: figure });
    return h(
      "g",
      { class: "threshold", ...tip(tipText(label, figure)) },
      h("line", { x1: frame.left, x2: frame.right, y1: y, y2: y }),
      place && h("text", { x: place.x, y: place.y + LINE_HEIGHT / 2 }, text),
    );
  });
  return { lines: h("g", {}, drawings), legend: drawLegend(listed) };
}

/** @type {(point: Point) => Box} */
export const boxAround = ({ x, y }) => ({
  x: x - DOT_RADIUS,
  y: y - DOT_RADIUS,
  width: 2 * DOT_RADIUS,
  height: 2 * DOT_RADIUS,
});

/**
 * What a line through the points covers, as a chain of dots.
 * @type {(run: Point[]) => Box[]}
 */
export function boxesAlong(run) {
  return run.flatMap((to, index) => {
    const from = run[Math.max(index - 1, 0)];
    const steps = Math.max(Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / LINE_HEIGHT), 1);
    const dotAt = (/** @type {number} */ share) => ({
      x: to.x + (from.x - to.x) * share,
      y: to.y + (from.y - to.y) * share,
    });
    return Array.from({ length: steps }, (_, step) => boxAround(dotAt(step / steps)));
  });
}

/**
 * The places for a label that lie inside the picture, the best first.
 * @type {(y: number, width: number, frame: Frame) => Box[]}
 */
function placesBeside(y, width, { left, right, bottom }) {
  const slack = right - left - 2 * INSET - width;
  if (slack < 0) return [];
  const tops = [y - LINE_HEIGHT - LINE_GAP, y + LINE_GAP].filter((top) => top >= 0 && top + LINE_HEIGHT <= bottom);
  const starts = PLACES_ALONG.map((share) => left + INSET + share * slack);
  return tops.flatMap((top) => starts.map((x) => ({ x, y: top, width, height: LINE_HEIGHT })));
}

/** @type {(level: number, box: Box) => boolean} */
const crosses = (level, { y, height }) => level > y && level < y + height;

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  a.x < b.x + b.width + INSET && b.x < a.x + a.width + INSET && a.y < b.y + b.height && b.y < a.y + a.height;
