import { h } from "../dom.js";
import { cleaned } from "../interpreter/formulas/numbers.js";
import { NO_VALUE } from "../interpreter/formulas/values.js";
import { drawSpecks, drawTraces, lonePoints, stretches } from "./marks.js";
import { rangeOf, shareOf, withoutGaps } from "./numbers.js";
import { plot } from "./plot.js";

/** @import { Painter, Point } from "./types.js" */

const MARGIN = 4;
const DEFAULT_HEIGHT = 40;
const LEAST_DOT_PITCH = 9;

/** @type {import("../card/context.js").Drawer<"sparkline">} */
export function drawSparkline({ values, height = DEFAULT_HEIGHT, tone = "neutral" }, { isPlain }) {
  const range = rangeOf(withoutGaps(values));
  const props = {
    role: "img",
    "aria-label": values.map((value) => (value === null ? NO_VALUE : cleaned(value))).join(", "),
    "data-tone": tone,
    style: { height: `${height}px` },
  };
  /** @type {Painter} */
  const paint = ({ width }) => {
    /** @type {(value: number, index: number) => Point} */
    const pointOf = (value, index) => ({
      x: MARGIN + shareOf(index, { min: 0, max: values.length - 1 }) * (width - 2 * MARGIN),
      y: height - MARGIN - shareOf(value, range) * (height - 2 * MARGIN),
    });
    const runs = stretches(values.map((value, index) => (value === null ? null : pointOf(value, index))));
    const dots =
      isPlain || width / values.length >= LEAST_DOT_PITCH
        ? runs.flat().map(({ x, y }) => h("circle", { cx: x, cy: y, r: 2.5 }))
        : [drawSpecks(lonePoints(runs))];
    return { width, height, marks: [...drawTraces(runs), ...dots] };
  };
  return plot(props, () => height, paint);
}
