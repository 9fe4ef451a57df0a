import { h } from "../dom.js";
import { pointList, stretches } from "./marks.js";
import { rangeOf, shareOf } from "./numbers.js";
import { plot } from "./plot.js";

const MARGIN = 4;

/** @type {import("../card/context.js").Drawer<"sparkline">} */
export function drawSparkline(node) {
  const { values } = node;
  const range = rangeOf(values);
  const props = {
    role: "img",
    "aria-label": values.map((value) => value ?? "–").join(", "),
    "data-tone": node.tone ?? "neutral",
    style: { height: `${node.height}px` },
  };
  return plot(
    props,
    () => node.height ?? 40,
    ({ width, height }) => {
      const points = values.map((value, index) =>
        value === null
          ? null
          : {
              x: MARGIN + (index / (values.length - 1)) * (width - 2 * MARGIN),
              y: height - MARGIN - shareOf(value, range) * (height - 2 * MARGIN),
            },
      );
      const marks = [
        ...stretches(points).map((run) => h("polyline", { class: "trace", points: pointList(run) })),
        ...points.map((point) => point && h("circle", { cx: point.x, cy: point.y, r: 2.5 })),
      ];
      return { width, height, marks };
    },
  );
}
