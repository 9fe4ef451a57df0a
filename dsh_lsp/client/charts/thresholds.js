// A chart's `lines`: dashed lines across the plot, each with a label.

import { h } from "../dom.js";
import { LINE_HEIGHT, textWidth } from "./labels.js";
import { drawLegend, tip, tipText } from "./marks.js";

/** @import { Box, LegendEntry, Notation, Threshold } from "./types.js" */
/** @typedef {{ left: number, right: number, top: number, bottom: number, y: (value: number) => number }} Frame */

const INSET = 4;

/**
 * A label goes beside its line. One that finds no room there is listed below the plot.
 * @param {Threshold[]} thresholds
 * @param {Notation} notation
 * @param {Frame} frame
 */
export function drawThresholds(thresholds, notation, frame) {
  const levels = thresholds.map(({ value }) => frame.y(value));
  /** @type {Box[]} */
  const taken = [];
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

/**
 * The places for a label that lie inside the picture, the best first.
 * @type {(y: number, width: number, frame: Frame) => Box[]}
 */
function placesBeside(y, width, { left, right, bottom }) {
  if (width > right - left - 2 * INSET) return [];
  const tops = [y - LINE_HEIGHT - 1, y + 1].filter((top) => top >= 0 && top + LINE_HEIGHT <= bottom);
  const starts = [right - INSET - width, left + INSET];
  return tops.flatMap((top) => starts.map((x) => ({ x, y: top, width, height: LINE_HEIGHT })));
}

/** @type {(level: number, box: Box) => boolean} */
const crosses = (level, { y, height }) => level > y && level < y + height;

/** @type {(a: Box, b: Box) => boolean} */
const overlap = (a, b) =>
  a.x < b.x + b.width + INSET && b.x < a.x + a.width + INSET && a.y < b.y + b.height && b.y < a.y + a.height;
