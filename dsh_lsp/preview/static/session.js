/** What the reader has done to one preview. It outlives edits of the source. */
export class Session {
  /** @type {string | null} The text that the model got. */
  sent = null;
  /** @type {Map<string, any>} Open tabs and the like, which a reload forgets. */
  #screen = new Map();
  /** @type {Map<string, unknown>} Only what the reader changed, so that an edited `initial` shows at once. */
  #entered;
  #storageKey;

  /**
   * @param {string} key
   * @param {() => void} redraw
   */
  constructor(key, redraw) {
    this.#storageKey = `dsh-lsp:${key}`;
    this.redraw = redraw;
    this.#entered =
      withStorage((storage) => new Map(JSON.parse(storage.getItem(this.#storageKey) ?? "[]"))) ?? new Map();
  }

  /** @param {string} name */
  entered(name) {
    return this.#entered.get(name);
  }

  /** @type {(name: string, value: unknown) => void} */
  enter(name, value) {
    this.#entered.set(name, value);
    this.#save();
    this.redraw();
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
    withStorage((storage) => storage.removeItem(this.#storageKey));
    this.redraw();
  }

  /** Takes back what was sent and keeps the values, which the host never allows but an author needs. */
  reopen() {
    this.sent = null;
    this.#save();
    this.redraw();
  }

  reset() {
    this.#entered.clear();
    this.#screen.clear();
    this.reopen();
  }

  #save() {
    withStorage((storage) => storage.setItem(this.#storageKey, JSON.stringify([...this.#entered])));
  }
}

/**
 * Sandboxed frames have no storage. There, values last until the page is closed.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}
