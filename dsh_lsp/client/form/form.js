import { fieldOf } from "../interpreter/values.js";
import { slotInRow } from "./session.js";
import { accepted, rowLabels } from "./values.js";

/** @import { Interpreter, ListOutline, State } from "../interpreter/interpreter.js" */
/** @import { Control, Item, Value } from "../view.js" */
/** @import { Session } from "./session.js" */
/**
 * @typedef {{ whole: string, name: string }} Traits all that there is to a row or a tab, and what people know it by
 * @typedef {(sequence: string, things: Traits[]) => number[]} Identify Gives each row or tab a key that stays with it
 *   while the program is being edited. For a program that never changes, its place will do.
 */

export const MAX_ROWS = 600;

/** @type {Identify} */
export const byPlace = (_, things) => things.map((_thing, place) => place);

/** The state of a card: its starting values, with those of the reader's changes that the program can take. */
export class Form {
  /** @type {State} */
  state;
  /** @type {Map<string, string[]>} For each list that has an id, the key of each row. */
  rowKeys = new Map();
  #interpreter;
  #session;

  /**
   * @param {Interpreter} interpreter
   * @param {Session} session
   * @param {{ today: string, identify?: Identify }} surroundings
   */
  constructor(interpreter, session, { today, identify = byPlace }) {
    this.#interpreter = interpreter;
    this.#session = session;
    this.state = new Map(interpreter.start(today));
    for (const [id, control] of interpreter.controls) {
      const entered = this.#entered(control, id);
      if (entered !== undefined) this.state.set(id, entered);
    }
    for (const [id, list] of interpreter.lists) this.#fillRows(id, list, today, identify);
  }

  /**
   * Each value, under the name that an author knows it by.
   * @returns {[string, Value][]}
   */
  namedValues() {
    const { controls, lists, isPlain } = this.#interpreter;
    /** @type {[string, Value][]} */
    const named = [...controls.keys()].map((id) => [id, this.state.get(id) ?? null]);
    for (const [list, outline] of lists) {
      /** @type {Item[]} */ (this.state.get(list)).forEach((row, index) => {
        for (const { id } of outline.controls) {
          named.push([isPlain ? `${id}[${index}]` : `${list}[${index}].${id}`, fieldOf(row, id) ?? null]);
        }
      });
    }
    return named;
  }

  /** @type {(control: Control, slot: string) => Value | undefined} */
  #entered(control, slot) {
    const { values } = this.#session;
    return values.has(slot) ? accepted(control, values.get(slot), this.#interpreter.isPlain) : undefined;
  }

  /** @type {(id: string, list: ListOutline, today: string, identify: Identify) => void} */
  #fillRows(id, { controls, itemLabel, newRow }, today, identify) {
    const items = /** @type {Item[]} */ (this.state.get(id) ?? []);
    const labels = rowLabels(items, itemLabel);
    const traits = items.map((item, index) => ({ whole: JSON.stringify(item), name: labels[index] }));
    const { added = [], removed = [] } = (newRow && this.#session.rows.get(id)) ?? {};
    const blank = added.length > 0 ? newRow?.(today) : undefined;
    const rows = [
      ...identify(`rows of ${id}`, traits).map((key, index) => ({ key: String(key), item: items[index] })),
      ...added.map((key) => ({ key, item: blank })),
    ]
      .filter(({ key }) => !removed.includes(key))
      .slice(0, MAX_ROWS);
    const records = rows.map(({ key, item }) => {
      const entered = controls.map((control) => [control.id, this.#entered(control, slotInRow(id, key, control.id))]);
      return { ...item, ...Object.fromEntries(entered.filter(([, value]) => value !== undefined)) };
    });
    this.state.set(id, records);
    this.rowKeys.set(
      id,
      rows.map(({ key }) => key),
    );
  }
}
