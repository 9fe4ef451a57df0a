import { h } from "../dom.js";
import { plainText } from "../form/submission.js";
import { NO_VALUE } from "../interpreter/formulas/values.js";
import { emsOf, isFigure } from "./figures.js";
import { richText } from "./text.js";

/** @import { RichText } from "../view.js" */
/** @import { Drawer } from "./context.js" */

// A longer table scrolls under its header, so that the controls that drive it stay in sight.
const MOST_ROWS_UNSCROLLED = 16;

/** @type {WeakMap<HTMLElement, number>} The highlighted row that each long table last scrolled to. */
const scrolledTo = new WeakMap();

/** @type {Drawer<"table">} */
export const drawTable = ({ columns, rows, highlight }, context) => {
  const isLong = !context.isPlain && rows.length > MOST_ROWS_UNSCROLLED;
  const classes = columns.map((_, index) => !context.isPlain && classOfColumn(rows, index));
  const header = columns.map((column, index) => h("th", { scope: "col", class: classes[index] }, column));
  const body = rows.map((row, place) =>
    h(
      "tr",
      { "aria-current": place === highlight && "true" },
      row.map((cell, index) => h("td", { class: classes[index] }, richText(cell, context))),
    ),
  );
  const scrolling = isLong && {
    class: "long",
    role: "region",
    "aria-label": context.words.rowCount(rows.length),
    tabindex: 0,
    whenDrawn: (/** @type {HTMLElement} */ frame) => followHighlight(frame, highlight),
  };
  return h("div", scrolling || {}, h("table", {}, h("thead", {}, h("tr", {}, header)), h("tbody", {}, body)));
};

/**
 * Figures line up on the right, even with a few words such as "none" among them. Short texts and dates do not wrap.
 * @type {(rows: RichText[][], column: number) => "figures" | "short" | false}
 */
function classOfColumn(rows, column) {
  const cells = rows.map((row) => plainText(row[column]).replaceAll("*", "")).filter((cell) => cell !== "");
  const texts = cells.filter((cell) => !isFigure(cell) && cell !== NO_VALUE);
  if (!texts.every(isShort)) return false;
  // The first column names the rows, even if it does so with numbers.
  return column > 0 && texts.length * 2 < cells.length ? "figures" : "short";
}

/** @param {string} text */
const isShort = (text) => text.length < 16 && (emsOf(text) < 6 || /^[\d\p{P}]+$/u.test(text));

/**
 * Brings the highlighted row into sight when it changes. Only the table scrolls, never the page.
 * @type {(frame: HTMLElement, highlight: number | undefined) => void}
 */
function followHighlight(frame, highlight) {
  if (highlight === undefined || scrolledTo.get(frame) === highlight) return;
  // The rest of the card is still being drawn, so nothing can be measured yet.
  requestAnimationFrame(() => {
    const row = /** @type {HTMLElement | null} */ (frame.querySelector("[aria-current]"));
    if (!row || !frame.clientHeight) return;
    scrolledTo.set(frame, highlight);
    frame.scrollTop = row.offsetTop - (frame.clientHeight - row.offsetHeight) / 2;
  });
}
