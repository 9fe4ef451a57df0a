import { Identities } from "./identities.js";

/** @import { Store } from "./store.js" */

/** What the reader has done to one payload of a question tool. It outlives edits of the source. */
export class Session {
  /** @type {string | null} The text that the model got. */
  sent = null;
  /** @type {Map<string, any>} An unanswered question, a picture that failed and the like, which a reload forgets. */
  #screen = new Map();
  /** @type {Map<string, any>} */
  #entered;
  #store;
  #key;

  /**
   * @param {Store} store
   * @param {string} key
   * @param {() => void} redraw
   */
  constructor(store, key, redraw) {
    this.#store = store;
    this.#key = `${key} answers`;
    this.redraw = redraw;
    this.#entered = new Map(store.get(this.#key) ?? []);
    this.identities = new Identities(store, `${key} questions`);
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

  /** Takes back what was sent and keeps the answers, which the host never allows but an author needs. */
  reopen() {
    this.sent = null;
    this.#saveAndRedraw();
  }

  reset() {
    this.#entered.clear();
    this.#screen.clear();
    this.reopen();
  }

  /** As in the host, a reload after sending starts afresh. */
  #saveAndRedraw() {
    this.#store.set(this.#key, this.sent === null ? [...this.#entered] : []);
    this.redraw();
  }
}
