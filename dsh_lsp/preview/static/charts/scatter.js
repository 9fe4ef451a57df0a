import { h } from "../dom.js";
import { valueAxis } from "./axes.js";
import { colour, fittedLabel, textWidth, tip } from "./marks.js";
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
    paint(size) {
      const axis = valueAxis(up, format, size, Math.min(textWidth(format(across.max)) / 2 + 6, size.width / 8));
      const span = axis.right - axis.left;
      const x = (/** @type {number} */ value) => axis.left + shareOf(value, across) * span;
      const grid = ticksOf(across).flatMap((tick) => [
        h("line", { class: "gridline", x1: x(tick), x2: x(tick), y1: axis.top, y2: axis.bottom }),
        fittedLabel(format(tick), span / 4, { class: "category", x: x(tick), y: axis.labelY }),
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
      return [h("g", { "aria-hidden": "true" }, grid), axis.drawing, h("g", {}, dots)];
    },
  };
}
