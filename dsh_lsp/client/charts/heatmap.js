import { h } from "../dom.js";
import { labelsBelow, labelsBeside, LINE_HEIGHT, widest } from "./labels.js";
import { isCrowdedInHost, tip } from "./marks.js";
import { rangeOf, shareOf } from "./numbers.js";

/** @import { Drawing } from "../dom.js" */
/** @import { Heatmap } from "../view.js" */
/** @import { Format, Picture, Point } from "./marks.js" */
/** @import { Size } from "./plot.js" */

const CELL_GAP = 2;
const CELL_PADDING = 3;
const LABEL_GAP = 6;
const BAND_GAP = 10;

/**
 * Every figure is printed at full size, so columns that do not fit go on in another band below.
 * @type {(chart: Heatmap, format: Format) => Picture}
 */
export function heatmapPicture({ categories, rows }, format) {
  const values = rows.flatMap((row) => row.values);
  const range = rangeOf(values);
  const figures = values.map(format);
  const narrowestCell = Math.max(widest(figures), LINE_HEIGHT) + CELL_GAP + CELL_PADDING;
  const rowNames = rows.map(({ label }) => label);

  /** @type {(row: number, column: number, box: Point & Size) => Drawing} */
  const drawCell = (row, column, { x, y, width, height }) => {
    const value = rows[row].values[column];
    const heat = shareOf(value, range);
    const shade = range.min === range.max ? "flat" : heat > 0.7 ? "hot" : "";
    const inside = { x: x + CELL_GAP / 2, y: y + CELL_GAP / 2, width: width - CELL_GAP, height: height - CELL_GAP };
    return h(
      "g",
      {
        class: `cell ${shade}`,
        style: { "--heat": heat },
        ...tip(`${rowNames[row]} · ${categories[column]}`, format(value)),
      },
      h("rect", { ...inside, rx: 3 }),
      h("text", { x: x + width / 2, y: y + height / 2 }, format(value)),
    );
  };

  return {
    legend: [],
    notes: isCrowdedInHost([...figures, ...categories], categories.length)
      ? [`the host fits all ${categories.length} columns into one band, where their text has too little room.`]
      : [],
    paint(size) {
      const rowLabels = labelsBeside(rowNames, size.width / 3);
      const left = rowLabels.width + LABEL_GAP;
      const mostColumns = Math.max(Math.floor((size.width - left) / narrowestCell), 1);
      const bands = Math.ceil(categories.length / mostColumns);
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
          drawCell(row, column, { x: x(column), y: y(row, column), width, height }),
        ]),
      );
      const labels = categories.map((_, column) =>
        columnLabels.draw(column, x(column) + width / 2, y(rows.length, column) + LABEL_GAP),
      );
      return { width: left + columns * width, height: bands * bandHeight - BAND_GAP, marks: [...cells, ...labels] };
    },
  };
}
