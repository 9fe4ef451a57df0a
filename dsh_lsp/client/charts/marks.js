// The pieces that several charts are made of.

import { LABEL_SIZE, widest } from "./labels.js";

/** @import { Child, Drawing, Props } from "../dom.js" */
/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {(value: number) => string} Format
 * @typedef {(category: string, marks: Child[]) => Drawing} Grouper wraps a category's marks, to make them selectable
 * @typedef {{ colour: number, name: string, value?: string }} LegendEntry
 * @typedef {{ legend: LegendEntry[], notes: string[], paint: import("./plot.js").Painter }} Picture its notes say what
 *   the host hides
 */

const COLOURS = 6;
const SMALLEST_LEGIBLE_SIZE = 9;
// The host's chart is this many units wide by `height`, scaled to the space that it gets.
export const HOST_WIDTH = 320;

/** @param {number} index */
export const colour = (index) => ({ "data-colour": index % COLOURS });

/**
 * Gives a mark its tooltip, which is also its name for a screen reader.
 * @type {(subject: string, value: string) => Props}
 */
export function tip(subject, value) {
  const text = `${subject}: ${value}`;
  return { role: "img", "aria-label": text, "data-tip": text };
}

/**
 * Whether this many of the texts, side by side, overflow the host's picture even in the smallest legible type.
 * @type {(texts: string[], count: number) => boolean}
 */
export function isCrowdedInHost(texts, count) {
  return widest(texts) * (SMALLEST_LEGIBLE_SIZE / LABEL_SIZE) * count > HOST_WIDTH;
}

/**
 * The unbroken stretches of a line. A gap splits it, and a point that stands alone makes no stretch.
 * @type {(points: (Point | null)[]) => Point[][]}
 */
export function stretches(points) {
  /** @type {Point[][]} */
  const runs = [[]];
  for (const point of points) {
    if (point) runs[runs.length - 1].push(point);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 1);
}

/** @type {(points: Point[]) => string} */
export const pointList = (points) => points.map(({ x, y }) => `${x},${y}`).join(" ");
