// From a program's templates and one state to the view: what the reader sees, as JSON with no expression left.

import { ORIGIN } from "../origin.js";
import { fieldOf } from "../values.js";
import { compile } from "./code.js";
import { parseNumber } from "./numbers.js";
import { NO_VALUE, RECORD, setField, truthOf, typeOf } from "./values.js";

/** @import { Item, Value } from "../../view.js" */
/** @import { Template } from "../interpreter.js" */
/** @import { Linker } from "./code.js" */
/** @import { Locals, Machine } from "./machine.js" */
/**
 * @typedef {object} Viewing The making of one view.
 * @property {Machine} machine
 * @property {number} itemsLeft
 * @property {Template} node the nearest node, which is told if an array is cut
 * @property {Item | null} row the row of a list, from which a control takes its value
 * @typedef {(viewing: Viewing, locals: Locals) => any} Viewer A template, ready to give its part of any view.
 * @typedef {(viewing: Viewing, locals: Locals, items: unknown[]) => boolean} Adder False once there is no room left.
 */

const MAX_ITEMS = 600; // Of one array.
const MAX_VIEW_ITEMS = 50_000;
const CHARACTERS_PER_ITEM = 100;

/**
 * Prepares the templates once, and gives the function that views them. Throws if they are damaged.
 * @type {(templates: Template, linker: Linker) => (machine: Machine) => any}
 */
export function prepareView(templates, linker) {
  const fill = filler(templates, linker);
  return (machine) => {
    const view = {};
    return fill({ machine, itemsLeft: MAX_VIEW_ITEMS, node: view, row: null }, null, view);
  };
}

/** @type {(template: any, linker: Linker, index?: number) => Viewer} */
function viewer(template, linker, index = 0) {
  if (typeof template === "string") return textViewer({ $: "text", parts: [template] }, linker);
  if (typeof template !== "object" || template === null) return () => template;
  if (Array.isArray(template)) return arrayViewer(template, linker);
  if (template.$ === "rich" || template.$ === "text") return textViewer(template, linker);
  if ("$" in template) return typedViewer(template, linker);
  if ("kind" in template) return nodeViewer(template, linker, index);
  const fill = filler(template, linker);
  return (viewing, locals) => fill(viewing, locals, {});
}

/** @type {(template: Template, linker: Linker) => Viewer} */
function textViewer({ $: kind, parts }, linker) {
  const codes = /** @type {any[]} */ (parts).map((part, index) => (index % 2 ? compile(part, [], linker) : part));
  // The author's own text costs no steps, but a loop can repeat it.
  const room = Math.floor(codes.filter((_, index) => index % 2 === 0).join("").length / CHARACTERS_PER_ITEM);
  return (viewing, locals) => {
    const { machine } = viewing;
    viewing.itemsLeft -= room;
    const texts = codes.slice();
    for (let at = 1; at < codes.length; at += 2) texts[at] = machine.evaluate(codes[at], locals, true) ?? NO_VALUE;
    return kind === "rich" ? texts : texts.join("");
  };
}

/** @type {(template: Template, linker: Linker) => Viewer} */
function typedViewer(template, linker) {
  const code = compile(template.value, [], linker);
  /** @type {Viewer} */
  const value = ({ machine }, locals) => machine.evaluate(code, locals);
  switch (template.$) {
    case "value":
      return value;
    case "optional":
      return (viewing, locals) => {
        const text = value(viewing, locals) === null ? null : viewing.machine.evaluate(code, locals, true);
        return template.isRich && text !== null ? ["", text, ""] : text;
      };
    case "flag":
      return (viewing, locals) => truthOf(value(viewing, locals));
    case "choice":
      return (viewing, locals) => {
        const chosen = value(viewing, locals);
        return typeof chosen === "string" && template.among.includes(chosen) ? chosen : null;
      };
    case "number":
      return (viewing, locals) => asNumber(value(viewing, locals), template);
  }
  throw new TypeError("A template of the program is damaged.");
}

/** @type {(value: Value, options: Template) => number | null} */
function asNumber(value, { whole, min = -Infinity, max = Infinity }) {
  const number = typeof value === "string" ? parseNumber(value) : value;
  if (typeof number !== "number") return null;
  return Math.min(Math.max(whole ? Math.floor(number + 0.5) : number, min), max);
}

/** @type {(templates: unknown[], linker: Linker) => Viewer} */
function arrayViewer(templates, linker) {
  const adders = templates.map((template, index) => adder(template, linker, index));
  return (viewing, locals) => {
    /** @type {unknown[]} */
    const items = [];
    if (!adders.every((add) => add(viewing, locals, items))) viewing.node.isCut = true;
    return items;
  };
}

/**
 * A loop and a hidden node count towards the view's items too, so that no card can spin on those.
 * @type {(template: any, linker: Linker, index: number) => Adder}
 */
function adder(template, linker, index) {
  if (template?.$ === "for") {
    const { name } = template;
    const source = compile(template.in, [], linker);
    const add = adder(template.each, linker, index);
    return (viewing, outer, items) => {
      if (--viewing.itemsLeft < 0) return false;
      const values = viewing.machine.evaluate(source, outer);
      return !Array.isArray(values) || values.every((value) => add(viewing, { name, value, outer }, items));
    };
  }
  const view = viewer(template, linker, index);
  const canBeHidden = template?.kind !== undefined;
  return (viewing, locals, items) => {
    if (--viewing.itemsLeft < 0) return false;
    const item = view(viewing, locals);
    if (item === null && canBeHidden) return true;
    if (items.length === MAX_ITEMS) return false;
    items.push(item);
    return true;
  };
}

/** @type {(template: Template, linker: Linker) => (viewing: Viewing, locals: Locals, view: Template) => Template} */
function filler(template, linker) {
  const members = Object.entries(template)
    .filter(([key]) => key !== "visibleWhen" && key !== "template")
    .map(([key, member]) => ({ key, view: viewer(member ?? null, linker) }));
  return (viewing, locals, view) => {
    for (const member of members) {
      const value = member.view(viewing, locals);
      if (value !== null) setField(view, member.key, value);
    }
    return view;
  };
}

/** @type {(template: Template, linker: Linker, index: number) => Viewer} */
function nodeViewer(template, linker, index) {
  const isVisible = viewer("visibleWhen" in template ? template.visibleWhen : true, linker);
  const fill = filler(template, linker);
  const viewRow = template.template && nodeViewer(template.template, linker, 0);
  const origin = { template, index };
  return (viewing, locals) => {
    if (!isVisible(viewing, locals)) return null;
    const outer = viewing.node;
    /** @type {Template} */
    const view = (viewing.node = { [ORIGIN]: origin });
    fill(viewing, locals, view);
    if (viewRow) {
      view.rows = rowsOf(view, viewRow, viewing, locals);
    } else if ("id" in view) {
      const value = viewing.row ? fieldOf(viewing.row, view.id) : viewing.machine.state.get(view.id);
      if (value !== undefined && value !== null) view.value = value;
    }
    viewing.node = outer;
    return view;
  };
}

/** @type {(list: Template, viewRow: Viewer, viewing: Viewing, outer: Locals) => unknown[]} */
function rowsOf({ items, itemName }, viewRow, viewing, outer) {
  const rows = [];
  for (const [index, item] of /** @type {Value[]} */ (items).entries()) {
    if (viewing.itemsLeft < 0) {
      viewing.node.isCut = true;
      break;
    }
    viewing.row = typeOf(item) === RECORD ? /** @type {Item} */ (item) : {};
    rows.push(viewRow(viewing, { name: itemName, value: item, outer: { name: "itemIndex", value: index, outer } }));
  }
  viewing.row = null;
  return rows;
}
