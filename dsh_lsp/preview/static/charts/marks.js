// The pieces that several charts are made of.

import { h } from "../dom.js";

/** @import { Child, Drawing, Props } from "../dom.js" */
/**
 * @typedef {{ x: number, y: number }} Point
 * @typedef {(value: number) => string} Format
 * @typedef {(category: string, marks: Child[]) => Drawing} Grouper wraps a category's marks, to make them selectable
 * @typedef {{ colour: number, name: string, value?: string }} LegendEntry
 * @typedef {{ legend: LegendEntry[], paint: import("./plot.js").Painter }} Picture
 */

const COLOURS = 6;
export const LABEL_SIZE = 11;

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `${LABEL_SIZE}px ${getComputedStyle(document.body).fontFamily}`;

/** @param {string} text */
export const textWidth = (text) => ruler.measureText(text).width;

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
 * A label that is cut short with an ellipsis, and shown whole in a tooltip, if it is wider than its room.
 * @type {(text: string, room: number, props: Props) => Drawing}
 */
export function fittedLabel(text, room, props) {
  if (textWidth(text) <= room) return h("text", props, text);
  let kept = "";
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (kept && textWidth(`${kept}${segment}…`) > room) break;
    kept += segment;
  }
  return h("text", { ...props, "data-tip": text }, kept === text ? text : `${kept}…`);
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
