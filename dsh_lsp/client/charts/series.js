// Bar, line and area charts.

import { h } from "../dom.js";
import { add } from "../interpreter/formulas/numbers.js";
import { valueAxis } from "./axes.js";
import { categoryLabels } from "./categories.js";
import { notesOnCategories } from "./host.js";
import {
  drawSpecks,
  drawTraces,
  figureOrDash,
  legendOfSeries,
  lonePoints,
  pathOfBoxes,
  pathThrough,
  slotAt,
  stretches,
  subjectOf,
  tip,
  tipFinder,
  tipText,
} from "./marks.js";
import { withoutGaps } from "./numbers.js";
import { boxesAlong, drawThresholds } from "./thresholds.js";

/** @import { Child, Drawing, Props } from "../dom.js" */
/** @import { Box, Look, Picture, Point, Series } from "./types.js" */
/**
 * @typedef {{ from: number, to: number }} Span what a value covers of the axis: from 0, or from the top of its stack
 * @typedef {{ band: number, x: (at: number) => number, y: (value: number) => number }} Grid
 * @typedef {object} Shapes
 * @property {(index: number) => Child[]} ofSeries what runs across the categories
 * @property {((index: number, at: number, props: Props) => Drawing) | null} ofValue `null` if they are too many
 * @property {(index: number) => Box[]} coveredBy where a series is, for labels to keep out of its way
 */

const WIDEST_BAR = 56;
const NARROWEST_OWN_BAR = 4;
const NARROWEST_BAND_WITH_DOTS = 9;
const MOST_OWN_MARKS = 400;
const MOST_LINES_IN_TIP = 14;

/**
 * @param {{ chart: string, stacked?: boolean }} chart
 * @param {string[]} categories
 * @param {Series[]} series each with a value or a gap for every category
 * @param {Look} look
 * @returns {Picture}
 */
export function seriesPicture({ chart, stacked = false }, categories, series, look) {
  const spans = spansOf(series, stacked);
  const ends = spans.flatMap((row) => row.flatMap((span) => span?.to ?? []));
  const { format } = look.notation;
  // Lines on top of each other would be read as plain ones, so a stack is always filled.
  const isFilled = chart === "area" || stacked;

  /** @type {(shapes: Shapes, at: number) => Child[]} */
  const drawValues = ({ ofValue }, at) =>
    ofValue === null
      ? []
      : series.map(({ name, values }, index) => {
          const value = values[at];
          if (value === null) return null;
          const tooltip = tip(tipText(subjectOf(name, categories[at]), format(value)));
          return ofValue(index, at, { class: "mark", ...look.colour(index), ...tooltip });
        });

  /** @type {Picture["paint"]} */
  const paint = (size) => {
    const labelling = categoryLabels(categories, { isPlain: look.isPlain, isOrdered: chart !== "bar" }, size.width);
    const axis = valueAxis(ends, look, size, { ...labelling, fromZero: chart === "bar" || isFilled });
    const band = (axis.right - axis.left) / categories.length;
    const labels = labelling.layOut(axis.left, band, axis.width);
    const height = axis.labelTop + labels.height;
    /** @type {Grid} */
    const grid = { band, x: (at) => axis.left + band * (at + 0.5), y: axis.y };
    const shapes = chart === "bar" ? bars(spans, stacked, grid, look) : lines(spans, isFilled, grid, look);

    const wholes = series.map((_, index) => h("g", look.colour(index), shapes.ofSeries(index)));
    const summaryAt = (/** @type {number} */ at) => summaryOf(categories[at], at, series, stacked, look);
    const drawColumns = () =>
      categories.map((category, at) => {
        const reach = { x: grid.x(at) - band / 2, width: band, y: 0, height: look.isSelectable ? height : axis.bottom };
        return look.group(category, { "data-tip": !look.isPlain && summaryAt(at) }, [
          h("rect", { class: band < NARROWEST_BAND_WITH_DOTS ? "band thin" : "band", ...reach }),
          labels.draw(at, axis.labelTop),
          ...drawValues(shapes, at),
        ]);
      });
    // An element and a tooltip for each of hundreds of categories would make a slider lag.
    const drawDenseColumns = () => [
      tipFinder(
        { x: axis.left, y: 0, width: axis.right - axis.left, height: axis.bottom },
        ({ x }) => {
          const at = slotAt(x - axis.left, band, categories.length);
          return { text: summaryAt(at), x: grid.x(at), y: 0 };
        },
        h("line", { y1: axis.top, y2: axis.bottom }),
      ),
      ...categories.flatMap((_, at) => labels.draw(at, axis.labelTop) || []),
    ];
    const columns = shapes.ofValue || look.isSelectable ? drawColumns() : drawDenseColumns();
    const thresholds = drawThresholds(look, axis, () => series.flatMap((_, index) => shapes.coveredBy(index)));
    const marks = [axis.grid, h("g", { class: stacked && "stacked" }, wholes), h("g", {}, columns), thresholds.lines];
    return { width: axis.width, height, marks, above: axis.above, below: thresholds.legend };
  };

  return {
    legend: legendOfSeries(series, look),
    hostNotes: () => notesOnCategories(categories),
    paint: ends.length > 0 || look.isPlain ? paint : null,
  };
}

/**
 * In a stack, values above 0 pile upwards and those below it downwards. A gap takes no room.
 * @type {(series: Series[], stacked: boolean) => (Span | null)[][]}
 */
function spansOf(series, stacked) {
  /** @type {Record<"up" | "down", number[]>} */
  const piles = { up: [], down: [] };
  return series.map(({ values }) => {
    // A zero stays on the side of the rest of its series, so that an area does not leap across the axis.
    const isNegative = withoutGaps(values).every((value) => value <= 0);
    return values.map((value, at) => {
      if (value === null) return null;
      if (!stacked) return { from: 0, to: value };
      const pile = value < 0 || isNegative ? piles.down : piles.up;
      const from = pile[at] ?? 0;
      pile[at] = Math.min(Math.max(from + value, -Number.MAX_VALUE), Number.MAX_VALUE);
      return { from, to: pile[at] };
    });
  });
}

/** @type {(spans: (Span | null)[][], stacked: boolean, grid: Grid, look: Look) => Shapes} */
function bars(spans, stacked, { band, x, y }, { isPlain }) {
  const sideBySide = stacked ? 1 : spans.length;
  const isDense = !isPlain && (band / sideBySide < NARROWEST_OWN_BAR || spans.flat().length > MOST_OWN_MARKS);
  // Gaps narrower than a pixel would only make stripes.
  const touches = isDense && band < NARROWEST_OWN_BAR;
  const pitch = touches ? band / sideBySide : Math.min((band * 0.72) / sideBySide, WIDEST_BAR);
  // A bar takes at least a pixel, so that a lone spike shows, unless it would cover those of other series.
  const width = isDense ? Math.max(pitch, sideBySide === 1 ? 1 : 0) : pitch * 0.92;
  /** @type {(index: number, at: number) => Box} */
  const boxOf = (index, at) => {
    const { from, to } = /** @type {Span} */ (spans[index][at]);
    const middle = x(at) + ((stacked ? 0 : index) + 0.5 - sideBySide / 2) * pitch;
    return { x: middle - width / 2, y: Math.min(y(from), y(to)), width, height: Math.abs(y(to) - y(from)) };
  };
  /** @param {number} index */
  const coveredBy = (index) => spans[index].flatMap((span, at) => (span ? boxOf(index, at) : []));
  const rx = stacked ? 0 : Math.min(3, width / 4);
  return {
    coveredBy,
    ofSeries: (index) => (isDense ? [h("path", { class: "bars", d: pathOfBoxes(coveredBy(index)) })] : []),
    ofValue: isDense ? null : (index, at, props) => h("rect", { ...props, ...boxOf(index, at), rx }),
  };
}

/** @type {(spans: (Span | null)[][], isFilled: boolean, grid: Grid, look: Look) => Shapes} */
function lines(spans, isFilled, { band, x, y }, { isPlain }) {
  const isDense = !isPlain && (band < NARROWEST_BAND_WITH_DOTS || spans.flat().length > MOST_OWN_MARKS);
  const r = isPlain ? 4 : Math.min(3.5, band / 5);
  /** @param {number} index */
  const runsOf = (index) =>
    stretches(spans[index].map((span, at) => span && { x: x(at), y: y(span.to), foot: y(span.from) }));
  return {
    coveredBy: (index) => runsOf(index).flatMap(boxesAlong),
    ofSeries(index) {
      const runs = runsOf(index);
      return [...(isFilled ? runs.map(drawFill) : []), ...drawTraces(runs), isDense && drawSpecks(lonePoints(runs))];
    },
    ofValue: isDense
      ? null
      : (index, at, props) => h("circle", { ...props, cx: x(at), cy: y(/** @type {Span} */ (spans[index][at]).to), r }),
  };
}

/** @type {(run: (Point & { foot: number })[]) => Drawing} */
function drawFill(run) {
  const wayBack = run.map(({ x, foot }) => ({ x, y: foot })).reverse();
  return h("path", { class: "fill", d: `${pathThrough([...run, ...wayBack])}Z` });
}

/**
 * The tooltip of a whole category, so that a reader need not hit a mark.
 * @type {(category: string, at: number, series: Series[], stacked: boolean, look: Look) => string}
 */
function summaryOf(category, at, series, stacked, { notation, words }) {
  const shown = (/** @type {number | null} */ value) => figureOrDash(value, notation);
  if (series.length === 1) return tipText(subjectOf(series[0].name, category), shown(series[0].values[at]));
  const rows = series.slice(0, MOST_LINES_IN_TIP).map(({ name, values }) => tipText(name, shown(values[at])));
  if (series.length > rows.length) rows.push("…");
  if (stacked) {
    // As in a formula, a sum with a gap in it has no value.
    const total = series.reduce((sum, { values }) => add(sum, values[at] ?? NaN), 0);
    rows.push(tipText(words.total, shown(Number.isFinite(total) ? total : null)));
  }
  return [category, ...rows].filter(Boolean).join("\n");
}
