// The frame that all chart types share: label, legend and, for a chart with an id, selection.

import { bindField } from "../card/field.js";
import { h } from "../dom.js";
import { heatmapPicture } from "./heatmap.js";
import { HOST_WIDTH, colour } from "./marks.js";
import { FORMATS } from "./numbers.js";
import { piePicture } from "./pie.js";
import { plot } from "./plot.js";
import { scatterPicture } from "./scatter.js";
import { seriesPicture } from "./series.js";

/** @import { Drawer } from "../card/context.js" */
/** @import { Words } from "../words.js" */
/** @import { Binding } from "../card/field.js" */
/** @import { Drawing } from "../dom.js" */
/** @import { NodeOf } from "../view.js" */
/** @import { Grouper, LegendEntry, Picture } from "./marks.js" */

/** @type {Drawer<"chart">} */
export function drawChart(node, context) {
  const field = "id" in node ? bindField(node, context) : null;
  const group = field ? selectable(field, context.locked) : /** @type {Grouper} */ ((_, marks) => h("g", {}, marks));
  const { legend, notes, paint } = pictureOf(node, context.words, group);
  const height = node.height ?? 180;
  context.notes.push(...notes.map((note) => ({ pointer: context.pointer, text: `${nameInNotes(node)}: ${note}` })));
  const props = {
    ...(field?.group ?? { role: "group", "aria-label": `${node.chart} chart` }),
    "data-chart": node.chart,
    style: { "aspect-ratio": `${HOST_WIDTH} / ${height}` },
  };
  const content = [
    legend.length > 0 && drawLegend(legend),
    plot(props, (width) => (width * height) / HOST_WIDTH, paint),
  ];
  if (!field) return h("div", {}, content);
  return field.frame(field.label ?? h("span", { class: "label" }, context.words.select), ...content);
}

/** @param {NodeOf<"chart">} node */
function nameInNotes(node) {
  const kind = node.chart === "heatmap" ? "The heatmap" : `The ${node.chart} chart`;
  return "categories" in node ? `${kind} that starts with “${node.categories[0]}”` : kind;
}

/** @type {(node: NodeOf<"chart">, words: Words, group: Grouper) => Picture} */
function pictureOf(node, words, group) {
  const format = FORMATS[node.valueFormat ?? "number"];
  /** @type {(name: string | undefined, index: number) => string} */
  const nameOf = (name, index) => name ?? `${words.series} ${index + 1}`;
  if (node.chart === "heatmap") return heatmapPicture(node, format);
  if (node.chart === "scatter") {
    return scatterPicture(
      node.series.map(({ name, points }, index) => ({ name: nameOf(name, index), points })),
      format,
    );
  }
  const series = node.series.map(({ name, values }, index) => ({
    name: nameOf(name, index),
    values,
  }));
  const isPie = node.chart === "pie" || node.chart === "donut";
  return isPie ? piePicture(node, series, format, group) : seriesPicture(node, series, format, group);
}

/** @type {(field: Binding, locked: boolean) => Grouper} */
function selectable({ value, set }, locked) {
  return (category, marks) => {
    const selected = value !== "" && value === category;
    const toggle = () => set(selected ? "" : category);
    /** @param {KeyboardEvent} event */
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle();
    };
    const behaviour = locked ? { "aria-disabled": "true" } : { tabindex: 0, onclick: toggle, onkeydown };
    return h("g", { role: "button", "aria-label": category, "aria-pressed": String(selected), ...behaviour }, marks);
  };
}

/** @type {(entries: LegendEntry[]) => Drawing} */
function drawLegend(entries) {
  return h(
    "ul",
    { class: "legend" },
    entries.map((entry) =>
      h("li", colour(entry.colour), entry.name, entry.value && " ", entry.value && h("b", {}, entry.value)),
    ),
  );
}
