import { isDate } from "./values.js";

/** @import { Scalar } from "../view.js" */
/**
 * @typedef {object} SavedState What a reader has done to a card, as plain JSON.
 * @property {Record<string, Scalar | null>} values only those that were changed, by `id` or by `list[row key].id`
 * @property {Record<string, RowChanges>} rows by the list's id
 * @property {Record<string, number>} tabs the key of the open tab of each group
 * @property {string} note
 * @property {string | null} sent the message that the model got
 * @property {string | null} sentOn the date of sending. A sent card keeps to it, and so to the figures that it sent.
 * @typedef {{ added: string[], removed: string[] }} RowChanges the keys of rows
 */

/** What the reader has done to one card. It holds changes only, so an author's edit of a starting value shows at once. */
export class Session {
  /** @type {Map<string, unknown>} `Form` checks each value against its control when it reads it. */
  values;
  /** @type {Map<string, RowChanges>} */
  rows;
  /** @type {Map<string, unknown>} */
  tabs;
  /** @type {{ values: Session["values"], rows: Session["rows"] } | null} What a reset dropped, until the next change. */
  #beforeReset = null;

  /** @param {any} saved a `SavedState`, of which whatever is malformed is ignored */
  constructor(saved) {
    this.values = new Map(entriesOf(saved?.values));
    this.tabs = new Map(entriesOf(saved?.tabs));
    this.rows = new Map(
      entriesOf(saved?.rows).map(([list, rows]) => [
        list,
        { added: textsIn(rows?.added).filter((key) => /^\+\d{1,9}$/.test(key)), removed: textsIn(rows?.removed) },
      ]),
    );
    /** @type {string} */
    this.note = typeof saved?.note === "string" ? saved.note : "";
    /** @type {string | null} */
    this.sent = typeof saved?.sent === "string" ? saved.sent : null;
    /** @type {string | null} */
    this.sentOn = this.sent !== null && isDate(saved.sentOn) ? saved.sentOn : null;
  }

  /** @returns {SavedState} */
  save() {
    const { note, sent, sentOn } = this;
    const [values, rows, tabs] = [this.values, this.rows, this.tabs].map((map) => Object.fromEntries(map));
    return /** @type {SavedState} */ (structuredClone({ values, rows, tabs, note, sent, sentOn }));
  }

  /** @type {(slot: string, value: Scalar | null) => void} */
  enter(slot, value) {
    this.values.set(slot, value);
    this.#beforeReset = null;
  }

  /**
   * Gives the key of the new row. Those of added rows start with `+`, and those of starting rows are numbers.
   * @param {string} list
   */
  addRow(list) {
    const { added } = this.#changeRows(list);
    const key = `+${added.reduce((highest, each) => Math.max(highest, Number(each)), 0) + 1}`;
    added.push(key);
    return key;
  }

  /** @type {(list: string, key: string) => void} */
  removeRow(list, key) {
    const changes = this.#changeRows(list);
    if (changes.added.includes(key)) changes.added = changes.added.filter((each) => each !== key);
    else changes.removed.push(key);
    for (const slot of this.values.keys()) if (slot.startsWith(slotInRow(list, key, ""))) this.values.delete(slot);
  }

  get hasChanges() {
    return this.values.size > 0 || [...this.rows.values()].some(({ added, removed }) => added.length + removed.length);
  }

  /** Brings back the starting values and rows. It can be undone, since it may drop much typing. */
  reset() {
    this.#beforeReset = { values: this.values, rows: this.rows };
    this.values = new Map();
    this.rows = new Map();
  }

  get canUndoReset() {
    return this.#beforeReset !== null;
  }

  undoReset() {
    Object.assign(this, this.#beforeReset);
    this.#beforeReset = null;
  }

  /** @param {string} list */
  #changeRows(list) {
    const changes = this.rows.get(list) ?? { added: [], removed: [] };
    this.rows.set(list, changes);
    this.#beforeReset = null;
    return changes;
  }
}

/**
 * The name under which the value of a control in a list's row is kept.
 * @type {(list: string, rowKey: string, control: string) => string}
 */
export const slotInRow = (list, rowKey, control) => `${list}[${rowKey}].${control}`;

/** @type {(value: unknown) => [string, any][]} */
const entriesOf = (value) => (typeof value === "object" && value !== null ? Object.entries(value) : []);

/** @type {(value: unknown) => string[]} */
const textsIn = (value) => (Array.isArray(value) ? [...new Set(value.filter((each) => typeof each === "string"))] : []);
