import { h } from "../dom.js";
import { categoryLabels } from "./categories.js";
import { isCrowdedInHost } from "./host.js";
import { labelsBelow, labelsBeside, LINE_HEIGHT, widest } from "./labels.js";
import { drawLegend, figureOrDash, pathOfBoxes, slotAt, subjectOf, tip, tipFinder, tipText } from "./marks.js";
import { rangeOf, shareOf, withoutGaps } from "./numbers.js";

/** @import { Drawing } from "../dom.js" */
/** @import { Box, Found, Look, Painting, Picture, Point, Range, Series, Size } from "./types.js" */
/**
 * @typedef {object} Heatmap
 * @property {string[]} categories
 * @property {Series[]} rows each with a value or a gap for every category
 * @property {Range} range
 * @property {(value: number | null) => string} figure
 * @property {(row: number, column: number) => string} tipOf
 */

const CELL_GAP = 2;
const CELL_PADDING = 3;
const LABEL_GAP = 6;
const BAND_GAP = 10;
// Past these, a card with formulas shows the shades alone.
const MOST_FIGURES = 600;
const MOST_BANDS = 3;
const SHADES = 24;

/** @type {(categories: string[], rows: Series[], look: Look) => Picture} */
export function heatmapPicture(categories, rows, { isPlain, notation }) {
  const values = withoutGaps(rows.flatMap((row) => row.values));
  /** @type {Heatmap["figure"]} */
  const figure = (value) => figureOrDash(value, notation);
  /** @type {Heatmap["tipOf"]} */
  const tipOf = (row, column) =>
    tipText(subjectOf(rows[row].name, categories[column]), figure(rows[row].values[column]));
  const heatmap = { categories, rows, range: rangeOf(values), figure, tipOf };

  /** @type {Picture["paint"]} */
  const paint = (size) => {
    const mayHaveFigures = isPlain || rows.length * categories.length <= MOST_FIGURES;
    return (
      (mayHaveFigures && paintFigures(heatmap, size, isPlain ? Infinity : MOST_BANDS)) || paintShades(heatmap, size)
    );
  };
  return {
    legend: [],
    hostNotes: () =>
      isCrowdedInHost([...values.map(figure), ...categories], categories.length)
        ? [`the host fits all ${categories.length} columns into one band, where their text has too little room.`]
        : [],
    paint: values.length > 0 ? paint : null,
  };
}

/**
 * Every figure is printed at full size, so columns that do not fit go on in another band below.
 * @type {(heatmap: Heatmap, size: Size, mostBands: number) => Painting | null}
 */
function paintFigures(heatmap, size, mostBands) {
  const { categories, rows, figure } = heatmap;
  const figures = new Set(rows.flatMap(({ values }) => values.map(figure)));
  const narrowestCell = Math.max(widest([...figures]), LINE_HEIGHT) + CELL_GAP + CELL_PADDING;
  const rowLabels = labelsBeside(
    rows.map(({ name }) => name),
    size.width / 3,
  );
  const left = rowLabels.width + LABEL_GAP;
  const mostColumns = Math.max(Math.floor((size.width - left) / narrowestCell), 1);
  const bands = Math.ceil(categories.length / mostColumns);
  if (bands > mostBands) return null;
  const columns = Math.ceil(categories.length / bands);
  const width = Math.max((size.width - left) / columns, narrowestCell);
  const columnLabels = labelsBelow(categories.map((text) => ({ text, room: width - CELL_GAP - CELL_PADDING })));
  const footer = LABEL_GAP + LINE_HEIGHT;
  const height = Math.max((size.height / bands - footer) / rows.length, rowLabels.height + 2 * CELL_GAP);
  const bandHeight = rows.length * height + LABEL_GAP + columnLabels.height + BAND_GAP;

  const x = (/** @type {number} */ column) => left + (column % columns) * width;
  /** @type {(row: number, column: number) => number} */
  const y = (row, column) => Math.floor(column / columns) * bandHeight + row * height;
  const cells = rows.flatMap((_, row) =>
    categories.flatMap((__, column) => [
      column % columns === 0 && rowLabels.draw(row, rowLabels.width, y(row + 0.5, column)),
      drawCell(heatmap, row, column, { x: x(column), y: y(row, column), width, height }),
    ]),
  );
  const labels = categories.map((_, column) =>
    columnLabels.draw(column, x(column) + width / 2, y(rows.length, column) + LABEL_GAP),
  );
  return { width: left + columns * width, height: bands * bandHeight - BAND_GAP, marks: [...cells, ...labels] };
}

/** @type {(heatmap: Heatmap, row: number, column: number, box: Box) => Drawing} */
function drawCell({ rows, range, figure, tipOf }, row, column, { x, y, width, height }) {
  const value = rows[row].values[column];
  const heat = value === null ? 0 : shareOf(value, range);
  const shade = value === null ? "gap" : range.min === range.max ? "flat" : heat > 0.7 ? "hot" : "";
  const inside = { x: x + CELL_GAP / 2, y: y + CELL_GAP / 2, width: width - CELL_GAP, height: height - CELL_GAP };
  return h(
    "g",
    { class: `cell ${shade}`, style: { "--heat": heat }, ...tip(tipOf(row, column)) },
    h("rect", { ...inside, rx: 3 }),
    h("text", { x: x + width / 2, y: y + height / 2 }, figure(value)),
  );
}

/**
 * One band without figures, in which all the cells of a shade are one element. A legend gives the lowest and highest.
 * @type {(heatmap: Heatmap, size: Size) => Painting}
 */
function paintShades({ categories, rows, range, figure, tipOf }, size) {
  const footer = LABEL_GAP + LINE_HEIGHT;
  // The picture may grow to twice its height, so that more rows keep their label.
  const bottom = Math.min(Math.max(size.height - footer, rows.length * LINE_HEIGHT), 2 * size.height);
  const height = bottom / rows.length;
  const names = rows.map(({ name }) => name);
  const rowStride = Math.ceil(labelsBeside(names, size.width / 3).height / height - 1e-9);
  const labelled = names.flatMap((_, row) => (row % rowStride === 0 ? row : []));
  const rowLabels = labelsBeside(
    labelled.map((row) => names[row]),
    size.width / 3,
  );

  const labelling = categoryLabels(categories, { isPlain: false, isOrdered: false }, size.width);
  const left = Math.max(rowLabels.width + LABEL_GAP, labelling.overhang);
  const span = Math.max(size.width - left - labelling.overhang, labelling.leastWidth);
  const width = span / categories.length;
  const columnLabels = labelling.layOut(left, width, left + span + labelling.overhang);

  /** @type {Box[][]} */
  const boxesByShade = Array.from({ length: SHADES + 1 }, () => []);
  rows.forEach(({ values }, row) =>
    values.forEach((value, column) => {
      const box = { x: left + column * width, y: row * height, width, height };
      if (value !== null) boxesByShade[Math.round(shareOf(value, range) * SHADES)].push(box);
    }),
  );
  const heat = (/** @type {number} */ share) => ({ class: "shade", style: { "--heat": share } });
  /** @type {(pointer: Point) => Found} */
  const cellAt = ({ x, y }) => {
    const [row, column] = [slotAt(y, height, rows.length), slotAt(x - left, width, categories.length)];
    return { text: tipOf(row, column), x: left + column * width, y: row * height };
  };
  const marks = [
    h(
      "g",
      {},
      boxesByShade.map((boxes, shade) => h("path", { ...heat(shade / SHADES), d: pathOfBoxes(boxes) })),
    ),
    tipFinder({ x: left, y: 0, width: span, height: bottom }, cellAt, h("rect", { width, height })),
    h(
      "g",
      {},
      labelled.map((row, index) => rowLabels.draw(index, left - LABEL_GAP, (row + 0.5) * height)),
    ),
    h("g", {}, categories.map((_, column) => columnLabels.draw(column, bottom + LABEL_GAP)).filter(Boolean)),
  ];
  const ends = [...new Set([range.min, range.max])].map((end) => ({
    key: heat(shareOf(end, range)),
    name: figure(end),
  }));
  return {
    width: left + span + labelling.overhang,
    height: bottom + LABEL_GAP + columnLabels.height,
    marks,
    above: drawLegend(ends),
  };
}
