import { holds } from "./evaluate.js";
import { itemField, startValue, suits } from "./values.js";

/** @import { CardNode, Control, NodeOf, Scalar } from "../program.js" */
/** @import { Scope } from "./evaluate.js" */
/**
 * @typedef {{ list: NodeOf<"list">, index: number }} Row
 * @typedef {object} Field One value: a card-wide control, or a list's control in one row.
 * @property {string} key `id`, or `id[row]`
 * @property {Control} control
 * @property {Row | null} row
 * @property {Scalar} value
 * @property {CardNode[]} path the control and the nodes around it, any of which can hide it
 */

/** A card's controls with their current values, in the order of the submitted message. */
export class Form {
  /** @type {Map<string, Field>} */
  fields = new Map();
  /** @type {Map<CardNode, Field[]>} */
  #fieldsByControl = new Map();
  #entered;

  /**
   * @param {CardNode[]} nodes
   * @param {(key: string) => unknown} entered what the reader put in a field, if anything
   */
  constructor(nodes, entered) {
    this.#entered = entered;
    for (const node of nodes) this.#collect([node], null);
  }

  /** @type {(control: CardNode, row: Row | null) => Field | undefined} */
  fieldOf(control, row) {
    return this.#fieldsByControl.get(control)?.[row?.index ?? 0];
  }

  /**
   * The names that expressions can read. A row's own control is not among them: its key is no identifier.
   * @type {(row: Row | null) => Scope}
   */
  scope(row) {
    return (name) => {
      const [owner, key] = name.split(".");
      if (key === undefined) return this.fields.get(name)?.value;
      return row?.list.itemName === owner ? itemField(row.list.items[row.index], key) : undefined;
    };
  }

  /** Inactive tabs count as visible. */
  visibleFields() {
    return [...this.fields.values()].filter(({ path, row }) =>
      path.every((node) => holds(node.visibleWhen, this.scope(row))),
    );
  }

  /** @type {(path: CardNode[], row: Row | null) => void} */
  #collect(path, row) {
    const node = path[path.length - 1];
    if ("id" in node) this.#add(/** @type {Control} */ (node), path, row);
    else if (node.kind !== "list") childrenOf(node).forEach((child) => this.#collect([...path, child], row));
    else node.items.forEach((_, index) => this.#collect([...path, node.template], { list: node, index }));
  }

  /** @type {(control: Control, path: CardNode[], row: Row | null) => void} */
  #add(control, path, row) {
    let key = row ? `${control.id}[${row.index}]` : control.id;
    // Two lists may use one id, and each row still holds its own value.
    while (this.fields.has(key)) key += "′";
    const entered = this.#entered(key);
    const value = suits(control, entered) ? entered : startValue(control, row?.list.items[row.index]);
    const field = { key, control, row, value, path };
    this.fields.set(key, field);
    this.#fieldsByControl.set(control, [...(this.#fieldsByControl.get(control) ?? []), field]);
  }
}

/** @type {(node: CardNode) => CardNode[]} */
function childrenOf(node) {
  if (node.kind === "tabs") return node.tabs.flatMap((tab) => tab.children);
  if (node.kind === "columns") return node.columns.flatMap((column) => column.children);
  return "children" in node ? node.children : [];
}
