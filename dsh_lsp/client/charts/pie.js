import { h } from "../dom.js";
import { figureOrDash, tip, tipText } from "./marks.js";

/** @import { LegendEntry, Look, Picture, Point, Series } from "./types.js" */

const DONUT_HOLE = 0.58;
// A thinner slice would vanish under its own outline.
const LEAST_OUTLINED_SHARE = 0.01;

/**
 * Gaps, zeros and negative values have no slice. The host leaves them out of the legend too.
 * @type {(isDonut: boolean, categories: string[], series: Series[], look: Look) => Picture}
 */
export function piePicture(isDonut, categories, series, look) {
  const { format } = look.notation;
  const entries = categories.map((name, index) => ({ name, index, value: series[0]?.values[index] ?? null }));
  const slices = entries.flatMap(({ value, ...entry }) => (value !== null && value > 0 ? { ...entry, value } : []));
  const hasSlice = new Set(slices.map(({ index }) => index));
  const total = slices.reduce((sum, { value }) => sum + value, 0);

  /** @type {LegendEntry[]} */
  const legend = entries
    .filter(({ index }) => hasSlice.has(index) || !look.isPlain)
    .map(({ name, index, value }) => ({
      key: { ...look.colour(index), class: !hasSlice.has(index) && "no-slice" },
      name,
      value: figureOrDash(value, look.notation),
    }));

  const hostNotes = () => {
    const leftOut = entries.filter(({ index }) => !hasSlice.has(index)).map(({ name }) => name);
    const notes = [];
    if (leftOut.length) notes.push(`what is not above zero has no slice and no legend entry (${leftOut.join(", ")}).`);
    if (series.length > 1) notes.push("only the first series is drawn.");
    return notes;
  };

  /** @type {Picture["paint"]} */
  const paint = ({ width, height }) => {
    const centre = { x: width / 2, y: height / 2 };
    const radius = Math.min(width, height) * 0.46;
    const emptyRing = h("circle", { class: "gridline", cx: centre.x, cy: centre.y, r: radius });
    let turned = 0;
    const marks = slices.map(({ name, index, value }) => {
      const share = value / total;
      const d = sector(centre, radius, isDonut ? radius * DONUT_HOLE : 0, turned, turned + share);
      turned += share;
      const tooltip = tip(tipText(name, `${format(value)} (${(share * 100).toFixed(2)}%)`));
      const isOutlined = share < 1 && (share >= LEAST_OUTLINED_SHARE || look.isPlain);
      const slice = h("path", { class: isOutlined ? "mark slice" : "mark", ...look.colour(index), ...tooltip, d });
      return look.group(name, {}, [slice]);
    });
    return { width, height, marks: marks.length ? marks : [emptyRing] };
  };

  return { legend, hostNotes, paint: entries.length > 0 ? paint : null };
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
