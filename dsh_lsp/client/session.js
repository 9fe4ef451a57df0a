import { Identities } from "./identities.js";

/** @import { Value } from "./program.js" */
/** @import { Store } from "./store.js" */

/** What the reader has done to one payload. It outlives edits of the source. */
export class Session {
  /** @type {string | null} The text that the model got. */
  sent = null;
  /** @type {Map<string, Value>} The values of a card's controls when it last had no errors. */
  lastValues = new Map();
  /** @type {Map<string, any>} A blocked submit, a picture that failed and the like, which a reload forgets. */
  #screen = new Map();
  /** @type {Map<string, unknown>} Only what the reader changed, so that an edited `initial` shows at once. */
  #entered;
  /** @type {Map<string, number>} Which tab or question is open, by its identity. */
  #opened;
  #program = "";
  #store;
  #key;

  /**
   * @param {Store} store
   * @param {string} key
   * @param {() => void} redraw
   */
  constructor(store, key, redraw) {
    this.#store = store;
    this.#key = key;
    this.redraw = redraw;
    this.#entered = new Map(store.get(key) ?? []);
    this.#opened = new Map(store.get(`${key} opened`) ?? []);
    this.identities = new Identities(store, `${key} identities`);
  }

  /** @param {string} name */
  entered(name) {
    return this.#entered.get(name);
  }

  /** @type {(name: string, value: unknown) => void} */
  enter(name, value) {
    this.#entered.set(name, value);
    this.#saveAndRedraw();
  }

  /**
   * The place of the open one among some tabs or questions; at first, or if it is gone, 0.
   * @type {(group: string, ids: number[]) => number}
   */
  opened(group, ids) {
    return Math.max(ids.indexOf(this.#opened.get(group) ?? -1), 0);
  }

  /** @type {(group: string, id: number) => void} */
  open(group, id) {
    this.#opened.set(group, id);
    this.#saveAndRedraw();
  }

  /** @param {string} name */
  shown(name) {
    return this.#screen.get(name);
  }

  /** @type {(name: string, value: unknown) => void} */
  show(name, value) {
    this.#screen.set(name, value);
    this.redraw();
  }

  /** @param {string} message */
  send(message) {
    this.sent = message;
    this.#saveAndRedraw();
  }

  /**
   * What was sent stays on show until the payload itself changes, which it does not when a log grows.
   * @param {string} program as JSON
   */
  follow(program) {
    if (program !== this.#program) this.sent = null;
    this.#program = program;
    this.#saveAndRedraw();
  }

  /** Takes back what was sent and keeps the values, which the host never allows but an author needs. */
  reopen() {
    this.sent = null;
    this.#saveAndRedraw();
  }

  reset() {
    for (const state of [this.#entered, this.#opened, this.#screen, this.lastValues]) state.clear();
    this.reopen();
  }

  /** As in the host, a reload after sending starts afresh. */
  #saveAndRedraw() {
    const isKept = this.sent === null;
    this.#store.set(this.#key, isKept ? [...this.#entered] : []);
    this.#store.set(`${this.#key} opened`, isKept ? [...this.#opened] : []);
    this.redraw();
  }
}
