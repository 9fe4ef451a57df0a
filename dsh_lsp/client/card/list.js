// Lists: a template for each item, stacked or as the rows of a table. An editable one has buttons to add and remove.

import { h } from "../dom.js";
import { MAX_ROWS } from "../form/form.js";
import { icon } from "../icons.js";
import { ORIGIN } from "../interpreter/origin.js";

/** @import { Drawing } from "../dom.js" */
/** @import { CardNode, NodeOf } from "../view.js" */
/** @import { Context, Drawer, Row } from "./context.js" */
/** @typedef {{ node: CardNode, row: Row, id: string, remove?: Drawing }} VisibleRow */

const MOST_COLUMNS_ON_PHONE = 3;

/** @type {Drawer<"list">} */
export function drawList(list, context) {
  const keys = list.id === undefined ? undefined : context.rowKeys.get(list.id);
  /** @type {VisibleRow[]} */
  const rows = list.rows.flatMap((node, index) => {
    const row = { list: list.id, index, key: keys?.[index] ?? String(index) };
    return node ? { node, row, id: idOfRow(row.key, context) } : [];
  });
  const editable = list.editable && list.id !== undefined ? list.id : null;
  if (editable !== null) rows.forEach((each, place) => (each.remove = removeButton(editable, rows, place, context)));
  return h(
    "div",
    { style: { gap: list.gap === undefined ? undefined : `${list.gap}px` } },
    list.columns ? drawAsTable(list, list.columns, rows, context) : rows.flatMap((each) => drawStacked(each, context)),
    editable !== null && addButton(editable, list.rows.length, context),
  );
}

/** @type {(key: string, context: Context) => string} */
const idOfRow = (key, context) => `${context.id}/row${key}`;

/** @type {(row: VisibleRow, context: Context) => Drawing[]} */
function drawStacked({ node, row, id, remove }, context) {
  const drawn = context.drawChildren([node], { id, row });
  return remove ? drawn.map((drawing) => h("div", { key: id, id, class: "removable" }, drawing, remove)) : drawn;
}

/** @type {(list: NodeOf<"list">, headers: string[], rows: VisibleRow[], context: Context) => Drawing} */
function drawAsTable(list, headers, rows, context) {
  const body = rows.flatMap(({ node, row, id, remove }) => {
    if (!context.room.take(node)) return [];
    const cells = cellsOf(node, headers.length).map((cell, index) =>
      h(
        "td",
        { "data-header": headers[index] },
        cell && context.drawChildren([cell], { id: `${id}/cell${index}`, row, column: headers[index] ?? "" }),
      ),
    );
    return h("tr", { key: id, id, "data-pointer": node.at }, cells, remove && h("td", { class: "row-end" }, remove));
  });
  const head = headers.map((header) => h("th", { scope: "col" }, header));
  return h(
    "div",
    { class: headers.length > MOST_COLUMNS_ON_PHONE ? "table sheet folds" : "table sheet" },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, head, list.editable && h("td", { class: "row-end" }))),
      h("tbody", {}, body),
    ),
  );
}

/**
 * The children of a `row` template, with an empty cell for each that is hidden, so that the rest keep their columns.
 * @type {(node: CardNode, count: number) => (CardNode | undefined)[]}
 */
function cellsOf(node, count) {
  const children = node.kind === "row" ? node.children : [node];
  if (children.length >= count) return children;
  /** @type {(CardNode | undefined)[]} */
  const cells = [];
  for (const child of children) cells[Math.max(child[ORIGIN].index, cells.length)] = child;
  return Array.from({ length: Math.max(count, cells.length) }, (_, index) => cells[index]);
}

/** @type {(list: string, rows: VisibleRow[], place: number, context: Context) => Drawing} */
function removeButton(list, rows, place, context) {
  const { id, row } = rows[place];
  const neighbour = rows[place + 1] ?? rows[place - 1];
  const focus = neighbour ? `${neighbour.id}/remove` : `${context.id}/add`;
  /** @param {MouseEvent} event */
  const onclick = ({ detail: clicks }) => {
    // The next row moves under the pointer, and a double click must not remove that too.
    if (clicks < 2) context.change(() => context.session.removeRow(list, row.key), focus);
  };
  const name = context.words.removeRow(place + 1);
  return h(
    "button",
    { id: `${id}/remove`, class: "remove", "aria-label": name, title: name, disabled: context.locked, onclick },
    icon("remove"),
  );
}

/** @type {(list: string, count: number, context: Context) => Drawing} */
function addButton(list, count, context) {
  const onclick = () => {
    let key = "";
    context.change(() => (key = context.session.addRow(list)));
    context.focus(idOfRow(key, context));
  };
  const disabled = context.locked || count >= MAX_ROWS;
  return h(
    "button",
    { key: "add", id: `${context.id}/add`, class: "button quiet add", disabled, onclick },
    icon("plus"),
    context.words.addRow,
  );
}
