// The pieces that several charts are made of.

import { h } from "../dom.js";
import { NO_VALUE } from "../interpreter/formulas/values.js";

/** @import { Drawing, Props } from "../dom.js" */
/** @import { Box, Found, LegendEntry, Look, Notation, Point } from "./types.js" */

/** @type {(value: number | null, notation: Notation) => string} */
export const figureOrDash = (value, notation) => (value === null ? NO_VALUE : notation.format(value));

/** @type {(subject: string, value: string) => string} */
export const tipText = (subject, value) => (subject ? `${subject}: ${value}` : value);

/** @param {string[]} names */
export const subjectOf = (...names) => names.filter(Boolean).join(" · ");

/**
 * Gives a mark its tooltip, which is also its name for a screen reader.
 * @type {(text: string) => Props}
 */
export const tip = (text) => ({ role: "img", "aria-label": text, "data-tip": text });

/**
 * Gives tooltips to marks that are too many to have an element each.
 * @param {Box} box where the marks are
 * @param {(pointer: Point) => Found | null} find looks up what is under the pointer
 * @param {Drawing} marker is moved by the point that was found, to show what the tooltip is about
 */
export function tipFinder(box, find, marker) {
  /** @param {PointerEvent} event */
  const follow = ({ currentTarget, clientX, clientY }) => {
    const cover = /** @type {Element} */ (currentTarget);
    const { left, top } = cover.getBoundingClientRect();
    const found = find({ x: box.x + clientX - left, y: box.y + clientY - top });
    if (!found) return cover.removeAttribute("data-tip");
    cover.setAttribute("data-tip", found.text);
    cover.nextElementSibling?.setAttribute("transform", `translate(${found.x} ${found.y})`);
  };
  return h(
    "g",
    { key: "tip-finder" },
    h("rect", { class: "tip-finder", ...box, onpointermove: follow, onpointerdown: follow }),
    h("g", { class: "marker" }, marker),
  );
}

/**
 * Which of so many equal slots an offset falls into, or is nearest to.
 * @type {(offset: number, length: number, count: number) => number}
 */
export const slotAt = (offset, length, count) => Math.min(Math.max(Math.floor(offset / length), 0), count - 1);

/** @type {(series: { name: string }[], look: Look) => LegendEntry[]} */
export const legendOfSeries = (series, look) =>
  series.flatMap(({ name }, index) => (name ? { key: look.colour(index), name } : []));

/** @type {(entries: LegendEntry[]) => Drawing | null} */
export function drawLegend(entries) {
  const items = entries.map(({ key, name, value }) => h("li", key, name, value && " ", value && h("b", {}, value)));
  return items.length > 0 ? h("ul", { class: "legend" }, items) : null;
}

/**
 * The unbroken stretches of a line, which its gaps split.
 * @template Item
 * @param {(Item | null)[]} points
 */
export function stretches(points) {
  /** @type {Item[][]} */
  const runs = [[]];
  for (const point of points) {
    if (point) runs[runs.length - 1].push(point);
    else runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** A tenth of a pixel is exact enough, and keeps long paths short. */
const pixels = (/** @type {number} */ length) => Math.round(length * 10) / 10;

/** @type {(points: Point[]) => string} */
export const pathThrough = (points) => `M${points.map(({ x, y }) => `${pixels(x)},${pixels(y)}`).join(" ")}`;

/** @type {(boxes: Box[]) => string} */
export const pathOfBoxes = (boxes) =>
  boxes
    .map(
      ({ x, y, width, height }) =>
        `M${x.toFixed(2)},${pixels(y)}h${width.toFixed(2)}v${pixels(height)}H${x.toFixed(2)}Z`,
    )
    .join("");

/**
 * Many dots as one element: each is a line of no length, with round ends.
 * @type {(points: Point[]) => Drawing | false}
 */
export const drawSpecks = (points) =>
  points.length > 0 && h("path", { class: "specks", d: points.map((point) => `${pathThrough([point])}h0`).join("") });

/**
 * A line through each stretch that has more than one point.
 * @type {(runs: Point[][]) => Drawing[]}
 */
export const drawTraces = (runs) =>
  runs.filter((run) => run.length > 1).map((run) => h("path", { class: "trace", d: pathThrough(run) }));

/**
 * The points that no line passes through, and that would be lost without a dot.
 * @type {(runs: Point[][]) => Point[]}
 */
export const lonePoints = (runs) => runs.filter((run) => run.length === 1).flat();
