import { h, patch } from "../../../client/dom.js";
import { Identities } from "../../../client/identities.js";
import { Session } from "../../../client/session.js";
import { drawFindings } from "./findings.js";
import { drawHostNotes, drawNotice, drawSent, drawValues } from "./panels.js";
import { drawStage } from "./stage.js";
import { restoreTheme, switchTheme } from "./theme.js";
import { drawPicker, drawToolbar } from "./toolbar.js";
import { showTooltips } from "./tooltip.js";

/** @import { Store } from "../../../client/store.js" */
/** @import { Finding, Update, View } from "../view.js" */
/**
 * @typedef {object} Surroundings What differs between a served, an embedded and an exported page.
 * @property {Store} store
 * @property {(pointer: string, payload: number) => void} [reveal] has the editor show a place in the source
 * @property {(payload: number) => void} [ask] for an update that shows this payload
 * @property {(view: View) => void} [onShown] told of each update
 */

/** The whole page. It starts from the update that Python wrote into the document. */
export class Preview {
  #root = /** @type {HTMLElement} */ (document.getElementById("preview"));
  #text = document.getElementById("update")?.textContent ?? "";
  /** @type {Update} */
  #update = JSON.parse(this.#text);
  /** @type {Map<string, Session>} */
  #sessions = new Map();
  #sessionKey = "";
  /** @type {import("./toolbar.js").Connection} */
  #connection = null;
  /** Whether the last drawing had something to say about a submit. */
  #hadOutcome = false;
  #surroundings;
  /** An exported page keeps its pick under this, so that an export of another payload starts there. */
  #pickKey = `${this.#view.key} pick from ${this.#view.payload}`;

  /** @param {Surroundings} surroundings */
  constructor(surroundings) {
    this.#surroundings = surroundings;
    // Not `click`, which labels repeat, arrow keys imitate and disabled controls swallow.
    this.#root.addEventListener("pointerup", ({ target, button }) => {
      const pointer = /** @type {Element} */ (target).closest("[data-pointer]")?.getAttribute("data-pointer");
      if (button !== 0 || typeof pointer !== "string") return;
      const { payload, drawables } = this.#view;
      this.#reveal(drawables[payload]?.writtenAt[pointer] ?? pointer, payload);
    });
    restoreTheme(surroundings.store);
    showTooltips();
    const picked = surroundings.store.get(this.#pickKey);
    if (this.#view.drawables[picked]) this.#view.payload = picked;
    this.#show();
  }

  /**
   * @param {string} text an update, as JSON
   * @param {{ renamed?: boolean }} options whether it is the same file as before, under a new key
   */
  receive(text, { renamed } = {}) {
    if (text === this.#text) return;
    const fileKey = this.#fileKey();
    this.#text = text;
    this.#update = JSON.parse(text);
    if (renamed) this.#surroundings.store.set(`${this.#view.key} was`, fileKey);
    this.#show();
  }

  /** @param {import("./toolbar.js").Connection} connection */
  setConnection(connection) {
    this.#connection = connection;
    this.#draw();
  }

  get #view() {
    return this.#update.view;
  }

  get #session() {
    const key = this.#sessionKey;
    const session = this.#sessions.get(key) ?? new Session(this.#surroundings.store, key, () => this.#draw());
    this.#sessions.set(key, session);
    return session;
  }

  /** A file keeps the key that it had before it was renamed. */
  #fileKey() {
    return this.#surroundings.store.get(`${this.#view.key} was`) ?? this.#view.key;
  }

  #show() {
    const { payload, payloads, drawables } = this.#view;
    const titles = payloads.map(({ title }) => ({ whole: title, name: title }));
    const id = new Identities(this.#surroundings.store, `${this.#fileKey()} payloads`).of("all", titles)[payload - 1];
    this.#sessionKey = id ? `${this.#fileKey()} payload ${id}` : this.#fileKey();
    this.#surroundings.onShown?.(this.#view);
    this.#session.follow(JSON.stringify(drawables[payload]?.program ?? null));
  }

  /** @param {number} payload */
  #pick(payload) {
    const { ask, store } = this.#surroundings;
    if (ask) return ask(payload);
    store.set(this.#pickKey, payload);
    this.#view.payload = payload;
    this.#show();
  }

  /** @type {(pointer: string, payload: number) => void} */
  #reveal(pointer, payload) {
    if (this.#update.reveals) this.#surroundings.reveal?.(pointer, payload);
  }

  /** @param {Finding} finding */
  #onFindingClick({ pointer, payload }) {
    const isElsewhere = payload !== this.#view.payload;
    if (!isElsewhere && !this.#update.reveals) return undefined;
    return () => {
      this.#reveal(pointer, payload);
      if (isElsewhere) this.#pick(payload);
    };
  }

  #draw() {
    const { view, media, reveals } = this.#update;
    const session = this.#session;
    const drawable = view.drawables[view.payload];
    const stage = drawable && drawStage(drawable, media, session);
    const { fields = [], blockers = [], notes = [] } = stage ?? {};
    const notice = view.notice ?? drawable?.notice;
    const actions = {
      pick: (/** @type {number} */ payload) => this.#pick(payload),
      reset: () => session.reset(),
      switchTheme: () => switchTheme(this.#surroundings.store),
    };
    document.title = `${view.name} · preview`;
    patch(this.#root, [
      drawToolbar(view, this.#connection, actions),
      h(
        "div",
        { class: reveals ? "workspace reveals" : "workspace" },
        h(
          "main",
          {},
          view.payloads.length > 1 && drawPicker(view, actions.pick),
          notice && drawNotice(notice),
          h("div", { key: this.#sessionKey }, stage?.drawing),
        ),
        h(
          "aside",
          {},
          stage?.sends && drawSent(session, blockers),
          notes.length > 0 && drawHostNotes(notes),
          stage && drawFindings(view, (finding) => this.#onFindingClick(finding)),
          fields.length > 0 && drawValues(fields),
        ),
      ),
    ]);
    const hasOutcome = session.sent !== null || blockers.length > 0;
    if (hasOutcome && !this.#hadOutcome) document.getElementById("sent")?.scrollIntoView({ block: "nearest" });
    this.#hadOutcome = hasOutcome;
  }
}
