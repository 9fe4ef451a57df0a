// Bar, line and area charts.

import { h } from "../dom.js";
import { valueAxis } from "./axes.js";
import { labelsBelow } from "./labels.js";
import { colour, isCrowdedInHost, pointList, stretches, tip } from "./marks.js";
import { axisRange } from "./numbers.js";

/** @import { Drawing } from "../dom.js" */
/** @import { CategoryChart } from "../view.js" */
/** @import { Format, Grouper, Picture, Point } from "./marks.js" */
/** @typedef {{ name: string, values: (number | null)[] }} Series */

const MAX_LABELS = 8;
const MAX_BAR_WIDTH = 56;

/** @type {(chart: CategoryChart, series: Series[], format: Format, group: Grouper) => Picture} */
export function seriesPicture({ chart, categories }, series, format, group) {
  const range = axisRange(series.flatMap(({ values }) => values));
  const labelEvery = Math.ceil(categories.length / MAX_LABELS);
  const labelled = categories.filter((_, at) => at % labelEvery === 0);
  return {
    legend: series.map(({ name }, index) => ({ colour: index, name })),
    notes: notesOn(categories, labelled, labelEvery),
    paint(size) {
      const axis = valueAxis(range, format, size, { labelCount: labelled.length });
      const band = (axis.right - axis.left) / categories.length;
      const barWidth = Math.min((band * 0.72) / series.length, MAX_BAR_WIDTH);
      const zero = axis.y(0);
      const x = (/** @type {number} */ at) => axis.left + band * (at + 0.5);

      const lines = series.map(({ values }, index) => {
        const points = values.map((value, at) => (value === null ? null : { x: x(at), y: axis.y(value) }));
        return h(
          "g",
          colour(index),
          stretches(points).flatMap((run) => [chart === "area" && fill(run, zero), line(run)]),
        );
      });

      /** @param {number} at */
      const marks = (at) =>
        series.map(({ name, values }, index) => {
          const value = values[at];
          if (value === null) return null;
          const props = { class: "mark", ...colour(index), ...tip(`${name} · ${categories[at]}`, format(value)) };
          const y = axis.y(value);
          if (chart !== "bar") return h("circle", { ...props, cx: x(at), cy: y, r: 4 });
          const box = { x: x(at) + (index - series.length / 2 + 0.04) * barWidth, width: barWidth * 0.92 };
          return h("rect", {
            ...props,
            ...box,
            y: Math.min(y, zero),
            height: Math.abs(y - zero),
            rx: Math.min(3, barWidth / 4),
          });
        });

      /** @param {number} at */
      const roomAt = (at) => Math.min(band * labelEvery - 4, 2 * (axis.width - x(at)), 2 * x(at));
      const labels = labelsBelow(labelled.map((text, index) => ({ text, room: roomAt(index * labelEvery) })));
      const height = axis.labelTop + labels.height;
      const bands = categories.map((category, at) =>
        group(category, [
          h("rect", { class: "band", x: x(at) - band / 2, width: band, y: 0, height, rx: 6 }),
          at % labelEvery === 0 && labels.draw(at / labelEvery, x(at), axis.labelTop),
          ...marks(at),
        ]),
      );
      return {
        width: axis.width,
        height,
        marks: [axis.drawing, chart !== "bar" && h("g", {}, lines), h("g", {}, bands)],
      };
    },
  };
}

/** @type {(categories: string[], labelled: string[], labelEvery: number) => string[]} */
function notesOn(categories, labelled, labelEvery) {
  const notes = [];
  if (labelEvery > 1) {
    const every = ["second", "third", "fourth"][labelEvery - 2];
    const hidden = `${categories.length - labelled.length} of these ${categories.length} have none`;
    notes.push(`past ${MAX_LABELS} categories the host draws only every ${every} label, so ${hidden}.`);
  }
  if (isCrowdedInHost(labelled, labelled.length)) {
    notes.push("the labels are too long for the host's picture, where they can overlap or be clipped.");
  }
  return notes;
}

/** @type {(run: Point[]) => Drawing} */
const line = (run) => h("polyline", { class: "trace", points: pointList(run) });

/** @type {(run: Point[], zero: number) => Drawing} */
function fill(run, zero) {
  const outline = [{ x: run[0].x, y: zero }, ...run, { x: run[run.length - 1].x, y: zero }];
  return h("polygon", { class: "fill", points: pointList(outline) });
}
