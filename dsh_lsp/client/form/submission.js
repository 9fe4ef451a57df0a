// What submitting a card sends to the model, and what stops it.

import { isControl } from "../interpreter/outline.js";
import { isOutsideEnds, rowLabels, ticked } from "./values.js";

/** @import { CardNode, Control, RichText, View } from "../view.js" */
/**
 * @typedef {object} Field A visible control. One in a list is a field in each row.
 * @property {Control} control
 * @property {string} key `id`, or `id[row]`
 * @property {string} label what the message calls it
 */

// The host sends this word for a chart without a label, whatever the locale.
const CHART_LABEL = "选择";

/**
 * Text with its results filled in and its markup characters left as they are.
 * @type {(text: RichText | undefined) => string}
 */
export const plainText = (text = "") => (typeof text === "string" ? text : text.join(""));

/**
 * The fields in the order of the message. Those on closed tabs count as visible.
 * @type {(nodes: (CardNode | null)[], isPlain: boolean, row?: { index: number, label: string }) => Field[]}
 */
export function fieldsOf(nodes, isPlain, row) {
  return nodes.flatMap((node) => {
    if (node === null) return [];
    if (node.kind === "list") {
      if (node.id === undefined) return [];
      // A row that the reader has just added has no name yet.
      const labels = rowLabels(node.items, node.itemLabel).map((name, at) =>
        isPlain || name.trim() ? name : `[${at}]`,
      );
      return node.rows.flatMap((each, index) => fieldsOf([each], isPlain, { index, label: labels[index] }));
    }
    if (!isControl(node)) return fieldsOf(childrenOf(node), isPlain, row);
    const control = /** @type {Control} */ (node);
    const { id, kind } = control;
    const label = plainText(control.label).trim() || (kind === "chart" ? CHART_LABEL : id);
    return row
      ? { control, key: `${id}[${row.index}]`, label: `${row.label} / ${label}` }
      : { control, key: id, label };
  });
}

/** @type {(node: CardNode) => CardNode[]} */
function childrenOf(node) {
  if (node.kind === "tabs") return node.tabs.flatMap((tab) => tab.children);
  if (node.kind === "columns") return node.columns.flatMap((column) => column.children);
  return "children" in node ? node.children : [];
}

/**
 * Whether a control stops the submit. The host lets a number outside its box's ends through.
 * @type {(control: Control, isPlain: boolean) => boolean}
 */
export function blocks(control, isPlain) {
  return (Boolean(control.required) && !isFilled(control)) || (!isPlain && isOutsideEnds(control));
}

/**
 * The message, or null when there is neither a line nor a note to send.
 * @type {(view: View, fields: Field[], note: string) => string | null}
 */
export function submittedMessage({ title = "", ask, submit }, fields, note) {
  const lines = fields
    .filter(({ control }) => !isBlankText(control))
    .map(({ label, control }) => `- ${label}: ${printedValue(control)}`);
  for (const { label, value } of ask?.results ?? []) lines.push(`- ${label}: ${value}`);
  if (submit?.allowNote && note.trim()) lines.push(`note: ${note.trim()}`);
  return lines.length ? [`[Intelligent UI] ${title}`, ...lines].join("\n") : null;
}

/** @type {(control: Control) => boolean} */
function isFilled(control) {
  const { value = null } = control;
  switch (control.kind) {
    case "input":
    case "textarea":
      return String(value ?? "").trim() !== "";
    case "switch":
    case "checkbox":
      return value === true;
    case "rating":
      return Number(value) >= 1;
    case "checklist":
      return ticked(control).length > 0;
    case "chart":
      return value !== "" && control.categories.includes(String(value));
    default:
      // In the host a cleared number box holds empty text, and so counts as filled.
      return value !== null;
  }
}

/** @type {(control: Control) => boolean} */
function isBlankText(control) {
  return (control.kind === "input" || control.kind === "textarea") && !isFilled(control);
}

/** @type {(control: Control) => string} */
function printedValue(control) {
  if (typeof control.value === "boolean") return control.value ? "on" : "off";
  return control.kind === "checklist" ? ticked(control).join(",") : String(control.value ?? "");
}
