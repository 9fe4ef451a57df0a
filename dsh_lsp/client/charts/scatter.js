import { h } from "../dom.js";
import { valueAxis } from "./axes.js";
import { labelsBelow, LINE_HEIGHT, widest } from "./labels.js";
import { drawSpecks, drawTraces, legendOfSeries, lonePoints, stretches, tip, tipFinder, tipText } from "./marks.js";
import { notationAcross } from "./notation.js";
import { shareOf } from "./numbers.js";
import { boxAround, boxesAlong, drawThresholds } from "./thresholds.js";

/** @import { Child } from "../dom.js" */
/** @import { Found, Look, Notation, Picture, Point, Scale } from "./types.js" */
/** @typedef {Point & { tip: () => string }} Dot a point at its place in the picture */

const MOST_OWN_DOTS = 100;
const MOST_DOTS_ON_A_LINE = 40;
const POINTER_REACH = 24;
const MOST_STEPS = 8;
const TICK_GAP = 16;

/**
 * @param {{ name: string, points: (Point | null)[] }[]} series
 * @param {boolean} joined
 * @param {Look} look
 * @returns {Picture}
 */
export function scatterPicture(series, joined, look) {
  const points = series.flatMap((each) => each.points).filter((point) => point !== null);
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  // The host prints x in the chart's value format too.
  const across = look.isPlain ? look.notation : notationAcross(xs);
  const mostDots = joined ? MOST_DOTS_ON_A_LINE * series.length : MOST_OWN_DOTS;
  const isDense = !look.isPlain && points.length > mostDots;

  /** @type {Picture["paint"]} */
  const paint = (size) => {
    const scale = scaleThatFits(across, xs, size.width * 0.7);
    const tickLabels = scale.ticks.map(({ label }) => label);
    const overhang = Math.min(widest(tickLabels) / 2 + 3, size.width / 6);
    const axis = valueAxis(ys, look, size, { fromZero: false, leastWidth: tickLabels.length * LINE_HEIGHT, overhang });
    const span = axis.right - axis.left;
    const x = (/** @type {number} */ value) => axis.left + shareOf(value, scale) * span;
    const room = Math.min(span / (tickLabels.length - 1) - 4, 2 * overhang);
    const labels = labelsBelow(tickLabels.map((text) => ({ text, room })));
    const grid = scale.ticks.flatMap(({ value }, index) => [
      h("line", { class: "gridline", x1: x(value), x2: x(value), y1: axis.top, y2: axis.bottom }),
      labels.draw(index, x(value), axis.labelTop),
    ]);

    /** @type {(name: string, point: Point) => Dot} */
    const dotOf = (name, point) => ({
      x: x(point.x),
      y: axis.y(point.y),
      tip: () => tipText(name, `(${across.format(point.x)}, ${look.notation.format(point.y)})`),
    });
    const runs = series.map((each) => stretches(each.points.map((point) => point && dotOf(each.name, point))));
    const drawings = runs.map((own, index) => h("g", look.colour(index), drawSeries(own, joined, isDense)));
    const thresholds = drawThresholds(look, axis, () =>
      joined ? runs.flat().flatMap(boxesAlong) : runs.flat(2).map(boxAround),
    );
    const height = axis.labelTop + labels.height;
    const finder =
      isDense &&
      tipFinder({ x: 0, y: 0, width: axis.width, height }, (at) => nearestDot(runs.flat(2), at), h("circle", { r: 5 }));
    return {
      width: axis.width,
      height,
      marks: [h("g", { "aria-hidden": "true" }, grid), axis.grid, h("g", {}, drawings), finder, thresholds.lines],
      above: axis.above,
      below: thresholds.legend,
    };
  };

  return {
    legend: legendOfSeries(series, look),
    hostNotes: () => [],
    paint: points.length > 0 ? paint : null,
  };
}

/**
 * The finest scale whose labels have room side by side.
 * @type {(notation: Notation, values: number[], width: number) => Scale}
 */
function scaleThatFits(notation, values, width) {
  for (let mostSteps = MOST_STEPS; ; mostSteps -= 1) {
    const scale = notation.scale(values, { mostSteps, fromZero: false });
    const pitch = widest(scale.ticks.map(({ label }) => label)) + TICK_GAP;
    if (mostSteps === 2 || pitch * (scale.ticks.length - 1) <= width) return scale;
  }
}

/** @type {(runs: Dot[][], joined: boolean, isDense: boolean) => Child[]} */
function drawSeries(runs, joined, isDense) {
  const traces = joined ? drawTraces(runs) : [];
  if (isDense) return [...traces, drawSpecks(joined ? lonePoints(runs) : runs.flat())];
  const r = joined ? 3 : 4.5;
  return [
    ...traces,
    ...runs.flat().map((dot) => h("circle", { class: "mark dot", ...tip(dot.tip()), cx: dot.x, cy: dot.y, r })),
  ];
}

/** @type {(dots: Dot[], pointer: Point) => Found | null} */
function nearestDot(dots, pointer) {
  const distance = (/** @type {Point} */ { x, y }) => Math.hypot(x - pointer.x, y - pointer.y);
  const nearest = dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best));
  return distance(nearest) <= POINTER_REACH ? { x: nearest.x, y: nearest.y, text: nearest.tip() } : null;
}
