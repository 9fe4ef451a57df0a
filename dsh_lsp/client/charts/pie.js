import { h } from "../dom.js";
import { colour, tip } from "./marks.js";

/** @import { CategoryChart } from "../view.js" */
/** @import { Format, Grouper, Picture, Point } from "./marks.js" */
/** @import { Series } from "./series.js" */

const DONUT_HOLE = 0.58;

/**
 * Gaps, zeros and negative values have no slice and no place in the legend.
 * @type {(chart: CategoryChart, series: Series[], format: Format, group: Grouper) => Picture}
 */
export function piePicture({ chart, categories }, [{ values }, ...otherSeries], format, group) {
  const entries = categories.map((name, index) => ({ name, index, value: values[index] ?? 0 }));
  const slices = entries.filter(({ value }) => value > 0);
  const leftOut = entries.filter(({ value }) => value <= 0).map(({ name }) => name);
  const notes = [];
  if (leftOut.length) notes.push(`what is not above zero has no slice and no legend entry (${leftOut.join(", ")}).`);
  if (otherSeries.length) notes.push("only the first series is drawn.");
  const total = slices.reduce((sum, { value }) => sum + value, 0);
  return {
    legend: slices.map(({ name, index, value }) => ({ colour: index, name, value: format(value) })),
    notes,
    paint({ width, height }) {
      const centre = { x: width / 2, y: height / 2 };
      const radius = Math.min(width, height) * 0.46;
      const emptyRing = h("circle", { class: "gridline", cx: centre.x, cy: centre.y, r: radius });
      let turned = 0;
      const marks = slices.map(({ name, index, value }) => {
        const share = value / total;
        const d = sector(centre, radius, chart === "donut" ? radius * DONUT_HOLE : 0, turned, turned + share);
        turned += share;
        const tooltip = tip(name, `${format(value)} (${(share * 100).toFixed(2)}%)`);
        return group(name, [h("path", { class: share < 1 ? "mark slice" : "mark", ...colour(index), ...tooltip, d })]);
      });
      return { width, height, marks: marks.length ? marks : [emptyRing] };
    },
  };
}

/**
 * The outline of a ring's sector, clockwise from 12 o'clock, with `from` and `to` in turns.
 * Each edge is two arcs, because one arc cannot close a whole circle.
 * @type {(centre: Point, outer: number, inner: number, from: number, to: number) => string}
 */
function sector({ x, y }, outer, inner, from, to) {
  /** @type {(radius: number, turn: number) => string} */
  const at = (radius, turn) =>
    `${x + radius * Math.sin(turn * 2 * Math.PI)},${y - radius * Math.cos(turn * 2 * Math.PI)}`;
  /** @type {(radius: number, turn: number, clockwise: 0 | 1) => string} */
  const arc = (radius, turn, clockwise) => `A${radius},${radius} 0 0 ${clockwise} ${at(radius, turn)}`;
  const middle = (from + to) / 2;
  const outside = `M${at(outer, from)} ${arc(outer, middle, 1)} ${arc(outer, to, 1)}`;
  return `${outside} L${at(inner, to)} ${arc(inner, middle, 0)} ${arc(inner, from, 0)} Z`;
}
