// The host's programs, versions 2 to 7.

import { parseNumber } from "../formulas/numbers.js";
import { ORIGIN } from "../origin.js";
import { allNodes, controlsOfRow, controlsOutsideLists, isControl } from "../outline.js";
import { clamped, fieldOf } from "../values.js";
import { evaluate } from "./evaluate.js";

/** @import { Item, Scalar, View } from "../../view.js" */
/** @import { Interpreter, ListOutline, State, Template } from "../interpreter.js" */
/** @import { Scope } from "./evaluate.js" */
/** @typedef {{ state: State, scope: Scope, row?: Item }} Place `row` has the value of the control in a list's row */

/** @implements {Interpreter} */
export class PlainInterpreter {
  isPlain = true;
  /** @type {Map<string, ListOutline>} */
  lists = new Map();
  /** @type {Map<Template, string>} The host's lists have no ids, but their rows hold values, so we name them. */
  #listIds = new Map();
  #program;

  /** @param {Template} program */
  constructor(program) {
    if (!Array.isArray(program.nodes)) throw new TypeError("The program has no nodes.");
    this.#program = program;
    const nodes = allNodes(program.nodes);
    this.controls = controlsOutsideLists(nodes);
    for (const list of nodes.filter(({ kind }) => kind === "list")) {
      const controls = controlsOfRow(list);
      // Two lists may have a control of one id, and each row still holds its own value.
      let id = `#${controls[0]?.id ?? ""}`;
      while (this.lists.has(id)) id += "#";
      this.lists.set(id, { controls, itemLabel: list.itemLabel });
      this.#listIds.set(list, id);
    }
  }

  start() {
    /** @type {State} */
    const state = new Map([...this.controls].map(([id, control]) => [id, startValue(control, {})]));
    for (const [list, id] of this.#listIds) {
      const { controls } = /** @type {ListOutline} */ (this.lists.get(id));
      /** @param {Item} item */
      const row = (item) => ({ ...item, ...Object.fromEntries(controls.map((it) => [it.id, startValue(it, item)])) });
      state.set(id, list.items.map(row));
    }
    return state;
  }

  /** @type {(state: State) => View} */
  view(state) {
    const { title, description, nodes, ask, submit } = this.#program;
    const scope = (/** @type {string} */ name) => /** @type {Scalar | undefined} */ (state.get(name));
    return this.#resolve({ title, description, nodes, ask, submit }, { state, scope });
  }

  /** @type {(template: any, place: Place, index?: number) => any} */
  #resolve(template, place, index = 0) {
    if (typeof template !== "object" || template === null) return template;
    if (Array.isArray(template)) {
      return template.map((each, at) => this.#resolve(each, place, at)).filter((each) => each !== null);
    }
    if (template.parts) return richText(template, place.scope);
    return template.kind ? this.#node(template, place, index) : this.#fields(template, place);
  }

  /** @type {(template: Template, place: Place) => Template} */
  #fields(template, place) {
    /** @type {(key: string, field: any) => unknown} */
    const resolve = (key, field) =>
      key === "values"
        ? field.map((/** @type {number | Template} */ entry) => plottedNumber(entry, place.scope))
        : this.#resolve(field, place);
    const present = Object.entries(template).filter(([key, field]) => field !== undefined && !LEFT_OUT.has(key));
    return Object.fromEntries(present.map(([key, field]) => [key, resolve(key, field)]));
  }

  /** @type {(template: Template, place: Place, index: number) => Template | null} */
  #node(template, place, index) {
    if (template.visibleWhen && !evaluate(template.visibleWhen, place.scope)) return null;
    const node = template.kind === "list" ? this.#list(template, place) : this.#fields(template, place);
    if (isControl(template)) node.value = place.row ? fieldOf(place.row, node.id) : place.state.get(node.id);
    return Object.assign(node, { [ORIGIN]: { template, index } });
  }

  /** @type {(list: Template, place: Place) => Template} */
  #list(list, place) {
    const { template, items, ...others } = list;
    const id = /** @type {string} */ (this.#listIds.get(list));
    const rows = /** @type {Item[]} */ (place.state.get(id)).map((row, index) => {
      /** @type {Scope} `item.key` reads the item as it was written, and does not follow the row's control. */
      const scope = (name) => {
        const [owner, key] = name.split(".");
        if (key === undefined) return place.scope(name);
        return /** @type {Scalar | undefined} */ (owner === list.itemName ? fieldOf(items[index], key) : undefined);
      };
      return this.#resolve(template, { ...place, scope, row });
    });
    return { ...this.#fields(others, place), id, items, rows };
  }
}

const LEFT_OUT = new Set(["visibleWhen", "initial"]);

/**
 * A row's control starts from the item's field of its name, if that has the right type.
 * @type {(control: any, item: Item) => Scalar}
 */
function startValue(control, item) {
  const seed = fieldOf(item, control.id);
  const value = typeof seed === typeof control.initial ? seed : control.initial;
  return typeof value === "number" ? clamped(control, value) : value;
}

/** @type {(template: Template, scope: Scope) => string[]} */
function richText({ parts }, scope) {
  const text = [""];
  for (const part of parts) {
    if (part.k === "lit") text[text.length - 1] += part.v;
    else text.push(String(evaluate(part.e, scope) ?? ""), "");
  }
  return text;
}

/**
 * The host prints an entry of a chart, and reads that text as a number. Anything else is a gap.
 * @type {(entry: number | Template, scope: Scope) => number | null}
 */
function plottedNumber(entry, scope) {
  if (typeof entry === "number") return entry;
  return entry === null ? null : parseNumber(richText(entry, scope).join(""));
}
