import { holds } from "./evaluate.js";
import { itemField, startValue, suits, traitsOfRows } from "./values.js";

/** @import { CardNode, Control, NodeOf, Scalar } from "../program.js" */
/** @import { Session } from "../session.js" */
/** @import { Scope } from "./evaluate.js" */
/**
 * @typedef {{ list: NodeOf<"list">, index: number }} Row
 * @typedef {object} Field One value: a card-wide control, or a list's control in one row.
 * @property {string} key `id`, or `id[row]`
 * @property {string} slot what the session keeps the value under: like the key, but it moves with the row's item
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
  #session;
  #isDraft;

  /**
   * @param {CardNode[]} nodes
   * @param {Session} session
   * @param {boolean} isDraft
   */
  constructor(nodes, session, isDraft) {
    this.#session = session;
    this.#isDraft = isDraft;
    for (const node of nodes) this.#collect([node], null);
    if (!isDraft) session.lastValues = new Map([...this.fields].map(([key, { value }]) => [key, value]));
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
      if (key === undefined) return this.fields.get(name)?.value ?? this.#valueOfUndrawn(name);
      return row?.list.itemName === owner ? itemField(row.list.items[row.index], key) : undefined;
    };
  }

  /** Inactive tabs count as visible. */
  visibleFields() {
    return [...this.fields.values()].filter(({ path, row }) =>
      path.every((node) => holds(node.visibleWhen, this.scope(row))),
    );
  }

  /**
   * A draft lacks the controls that have errors, but the rest of the card may read them.
   * @param {string} id
   */
  #valueOfUndrawn(id) {
    if (!this.#isDraft) return undefined;
    return this.#session.lastValues.get(id) ?? /** @type {Scalar | undefined} */ (this.#session.entered(id));
  }

  /** @type {(path: CardNode[], list: NodeOf<"list"> | null) => void} */
  #collect(path, list) {
    const node = path[path.length - 1];
    if (!("id" in node)) {
      for (const child of childrenOf(node)) this.#collect([...path, child], node.kind === "list" ? node : list);
      return;
    }
    const control = /** @type {Control} */ (node);
    const places = list ? this.#rowsOf(list, control.id) : [{ key: control.id, slot: control.id, row: null }];
    const fields = places.map(({ key, slot, row }) => {
      const entered = this.#session.entered(slot);
      const value = suits(control, entered) ? entered : startValue(control, row?.list.items[row.index]);
      return { key, slot, control, row, value, path };
    });
    for (const field of fields) this.fields.set(field.key, field);
    this.#fieldsByControl.set(control, fields);
  }

  /** @type {(list: NodeOf<"list">, id: string) => Pick<Field, "key" | "slot" | "row">[]} */
  #rowsOf(list, id) {
    // Two lists may use one id, and each row still holds its own value.
    let primes = "";
    while (this.fields.has(`${id}[0]${primes}`)) primes += "′";
    return this.#session.identities.of(`rows of ${id}${primes}`, traitsOfRows(list)).map((identity, index) => ({
      key: `${id}[${index}]${primes}`,
      slot: `${id}[${identity}]${primes}`,
      row: { list, index },
    }));
  }
}

/** @type {(node: CardNode) => CardNode[]} */
export function childrenOf(node) {
  if (node.kind === "list") return [node.template];
  if (node.kind === "tabs") return node.tabs.flatMap((tab) => tab.children);
  if (node.kind === "columns") return node.columns.flatMap((column) => column.children);
  return "children" in node ? node.children : [];
}
