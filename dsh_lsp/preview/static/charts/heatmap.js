import { h } from "../dom.js";
import { LABEL_SIZE, fittedLabel, textWidth, tip } from "./marks.js";
import { rangeOf, shareOf } from "./numbers.js";

/** @import { Heatmap } from "../program.js" */
/** @import { Format, Picture } from "./marks.js" */

const FOOTER = 22;

/** @type {(chart: Heatmap, format: Format) => Picture} */
export function heatmapPicture({ categories, rows }, format) {
  const values = rows.flatMap((row) => row.values);
  const range = rangeOf(values);
  const flat = range.min === range.max;
  return {
    legend: [],
    paint({ width, height }) {
      const left = Math.min(widest(rows.map((row) => row.label)) + 10, width / 3);
      const cellWidth = (width - left) / categories.length;
      // Every category is labelled, so labels that do not fit side by side stand on end.
      const upright = widest(categories) + 4 > cellWidth && cellWidth < 3 * LABEL_SIZE;
      const footer = upright ? Math.min(widest(categories) + 8, height / 3) : FOOTER;
      const cellHeight = (height - footer) / rows.length;
      const gap = Math.min(2, cellWidth / 12, cellHeight / 12);
      const x = (/** @type {number} */ column) => left + (column + 0.5) * cellWidth;
      // Every value is printed, so the type shrinks when the cells are small.
      const valueScale = Math.min(1, (cellWidth - gap - 3) / widest(values.map(format)), cellHeight / (LABEL_SIZE + 2));

      const cells = rows.flatMap(({ label, values: rowValues }, row) => {
        const y = (row + 0.5) * cellHeight;
        const rowLabel = fittedLabel(label, left - 8, { x: left - 8, y, "text-anchor": "end" });
        const rowCells = rowValues.map((value, column) => {
          const heat = shareOf(value, range);
          const box = { x: x(column) - cellWidth / 2 + gap / 2, y: y - cellHeight / 2 + gap / 2 };
          return h(
            "g",
            {
              class: `cell ${flat ? "flat" : ""} ${heat > 0.7 ? "hot" : ""}`,
              style: { "--heat": heat },
              ...tip(`${label} · ${categories[column]}`, format(value)),
            },
            h("rect", { ...box, width: cellWidth - gap, height: cellHeight - gap, rx: gap * 2 }),
            h("text", { x: x(column), y, style: { "font-size": `${LABEL_SIZE * valueScale}px` } }, format(value)),
          );
        });
        return [rowLabel, ...rowCells];
      });
      const labels = categories.map((category, column) => {
        if (!upright)
          return fittedLabel(category, cellWidth - 4, { class: "category", x: x(column), y: height - footer / 2 });
        const scale = Math.min(1, cellWidth / LABEL_SIZE);
        const transform = `translate(${x(column)} ${height - footer + 4}) rotate(-90) scale(${scale})`;
        return fittedLabel(category, (footer - 4) / scale, { "text-anchor": "end", transform });
      });
      return [...cells, ...labels];
    },
  };
}

/** @param {string[]} texts */
const widest = (texts) => Math.max(...texts.map(textWidth));
