import { h } from "../dom.js";
import { valueAxis } from "./axes.js";
import { labelsBelow, textWidth } from "./labels.js";
import { colour, tip } from "./marks.js";
import { axisRange, shareOf, ticksOf } from "./numbers.js";

/** @import { Format, Picture, Point } from "./marks.js" */

/**
 * The host prints x in the chart's value format too.
 * @type {(series: { name: string, points: Point[] }[], format: Format) => Picture}
 */
export function scatterPicture(series, format) {
  const allPoints = series.flatMap(({ points }) => points);
  const across = axisRange(allPoints.map(({ x }) => x));
  const up = axisRange(allPoints.map(({ y }) => y));
  return {
    legend: series.map(({ name }, index) => ({ colour: index, name })),
    notes: [],
    paint(size) {
      const ticks = ticksOf(across);
      const rightMargin = Math.min(textWidth(format(across.max)) / 2 + 6, size.width / 8);
      const axis = valueAxis(up, format, size, { labelCount: ticks.length, rightMargin });
      const span = axis.right - axis.left;
      const x = (/** @type {number} */ value) => axis.left + shareOf(value, across) * span;
      const labels = labelsBelow(
        ticks.map((tick) => ({ text: format(tick), room: Math.min(span / 4 - 4, 2 * rightMargin) })),
      );
      const grid = ticks.flatMap((tick, index) => [
        h("line", { class: "gridline", x1: x(tick), x2: x(tick), y1: axis.top, y2: axis.bottom }),
        labels.draw(index, x(tick), axis.labelTop),
      ]);
      const dots = series.flatMap(({ name, points }, index) =>
        points.map((point) => {
          const tooltip = tip(name, `(${format(point.x)}, ${format(point.y)})`);
          return h("circle", {
            class: "mark dot",
            ...colour(index),
            ...tooltip,
            cx: x(point.x),
            cy: axis.y(point.y),
            r: 4.5,
          });
        }),
      );
      const marks = [h("g", { "aria-hidden": "true" }, grid), axis.drawing, h("g", {}, dots)];
      return { width: axis.width, height: axis.labelTop + labels.height, marks };
    },
  };
}
