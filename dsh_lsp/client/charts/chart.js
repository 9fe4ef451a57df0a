// The frame that all chart types share: label, legend, axis titles and, for a chart with an id, selection.

import { bindField } from "../card/field.js";
import { h } from "../dom.js";
import { heatmapPicture } from "./heatmap.js";
import { HOST_COLOURS, HOST_WIDTH, hostNotation } from "./host.js";
import { drawLegend } from "./marks.js";
import { notationOf } from "./notation.js";
import { piePicture } from "./pie.js";
import { plot } from "./plot.js";
import { scatterPicture } from "./scatter.js";
import { seriesPicture } from "./series.js";

/** @import { Context, Drawer } from "../card/context.js" */
/** @import { Binding } from "../card/field.js" */
/** @import { Look, Painter, Picture, Series } from "./types.js" */
/** @typedef {import("../view.js").NodeOf<"chart">} Chart */

const DEFAULT_HEIGHT = 180;
const COLOURS = 12;
const MOST_GROWTH = 1.4;

/** @type {Drawer<"chart">} */
export function drawChart(node, context) {
  const field = "id" in node ? bindField(node, context) : null;
  const { legend, hostNotes, paint } = pictureOf(node, lookOf(node, context, field));
  if (context.isPlain) {
    context.notes.push(
      ...hostNotes().map((note) => ({ pointer: context.pointer, text: `${nameInNotes(node)}: ${note}` })),
    );
  }
  const height = node.height ?? DEFAULT_HEIGHT;
  const props = {
    ...(field?.group ?? { role: "group", "aria-label": `${node.chart} chart` }),
    "data-chart": node.chart,
    // This holds the chart's place until its width is known.
    style: context.isPlain ? { "aspect-ratio": `${HOST_WIDTH} / ${height}` } : { "min-height": `${height}px` },
  };
  // The host's chart keeps its proportions. Ours stops growing before it fills the screen, and never shrinks.
  /** @param {number} width */
  const growthAt = (width) =>
    context.isPlain ? width / HOST_WIDTH : Math.min(Math.max(width / HOST_WIDTH, 1), MOST_GROWTH);
  const content = [
    drawLegend(legend),
    node.yLabel && h("div", { class: "axis-title y" }, node.yLabel),
    plot(props, (width) => height * growthAt(width), paint ?? emptyPainter(context.words.noData)),
    node.xLabel && h("div", { class: "axis-title x" }, node.xLabel),
  ];
  if (!field) return h("div", {}, content);
  return field.frame(field.label ?? h("span", { class: "label" }, context.words.select), ...content);
}

/** @param {Chart} node */
function nameInNotes(node) {
  const kind = node.chart === "heatmap" ? "The heatmap" : `The ${node.chart} chart`;
  return "categories" in node ? `${kind} that starts with “${node.categories[0]}”` : kind;
}

/** @type {(node: Chart, context: Context, field: Binding | null) => Look} */
function lookOf(node, { isPlain, words, locked }, field) {
  return {
    isPlain,
    words,
    notation: isPlain ? hostNotation(node.valueFormat) : notationOf(node),
    thresholds: (node.lines ?? []).flatMap(({ value, label }) => (value === undefined ? [] : { value, label })),
    colour: (index) => ({ "data-colour": index % (isPlain ? HOST_COLOURS : COLOURS) }),
    isSelectable: field !== null,
    group: field ? selectable(field, locked) : (_, props, marks) => h("g", props, marks),
  };
}

/** @type {(node: Chart, look: Look) => Picture} */
function pictureOf(node, look) {
  if (node.chart === "heatmap") {
    const rows = node.rows.map(({ label, values }) => ({ name: label, values }));
    return heatmapPicture(...squared(node.categories, rows), look);
  }
  const needsNames = look.isPlain || node.series.length > 1;
  /** @type {(name: string | undefined, index: number) => string} */
  const nameOf = (name, index) => name ?? (needsNames ? `${look.words.series} ${index + 1}` : "");
  if (node.chart === "scatter") {
    const series = node.series.map(({ name, points }, index) => ({
      name: nameOf(name, index),
      points: points.map(({ x, y }) => (x === undefined || y === undefined ? null : { x, y })),
    }));
    return scatterPicture(series, node.joined ?? false, look);
  }
  const named = node.series.map(({ name, values }, index) => ({ name: nameOf(name, index), values }));
  const [categories, series] = squared(node.categories, named);
  const isPie = node.chart === "pie" || node.chart === "donut";
  return isPie
    ? piePicture(node.chart === "donut", categories, series, look)
    : seriesPicture(node, categories, series, look);
}

/**
 * Formulas can give lists of different lengths. A missing value is a gap, and a value with no category is still drawn.
 * @type {(categories: string[], series: Series[]) => [string[], Series[]]}
 */
function squared(categories, series) {
  const length = Math.max(categories.length, ...series.map(({ values }) => values.length));
  return [
    Array.from({ length }, (_, at) => categories[at] ?? ""),
    series.map(({ name, values }) => ({ name, values: Array.from({ length }, (_, at) => values[at] ?? null) })),
  ];
}

/**
 * An empty chart keeps its size, so that the card does not jump while a box is cleared.
 * @type {(notice: string) => Painter}
 */
const emptyPainter =
  (notice) =>
  ({ width, height }) => ({
    width,
    height,
    marks: [
      h("rect", { class: "empty", x: 0.5, y: 0.5, width: width - 1, height: height - 1, rx: 8 }),
      h("text", { x: width / 2, y: height / 2, "text-anchor": "middle" }, notice),
    ],
  });

/** @type {(field: Binding, locked: boolean) => Look["group"]} */
function selectable({ value, set }, locked) {
  return (category, props, marks) => {
    const selected = value !== "" && value === category;
    const toggle = () => set(selected ? "" : category);
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle();
    };
    const behaviour = locked ? { "aria-disabled": "true" } : { tabindex: 0, onclick: toggle, onkeydown };
    const button = { role: "button", "aria-label": category, "aria-pressed": String(selected) };
    return h("g", { ...props, ...button, ...behaviour }, marks);
  };
}
