import { h, keepingFocus, patch } from "../../../client/dom.js";
import { Identities } from "../identities.js";
import { drawFindings } from "./findings.js";
import { drawHostNotes, drawNotice, drawSent, drawValues } from "./panels.js";
import { Stage } from "./stage.js";
import { restoreTheme, switchTheme } from "./theme.js";
import { drawPicker, drawToolbar } from "./toolbar.js";

/** @import { Store } from "../store.js" */
/** @import { Finding, Update, View } from "../update.js" */
/**
 * @typedef {object} Surroundings What differs between a served, an embedded and an exported page.
 * @property {Store} store
 * @property {(pointer: string, payload: number) => void} [reveal] has the editor show a place in the source
 * @property {(values: object, payload: number) => Promise<string> | undefined} [addTest] may say how it went
 * @property {(payload: number) => void} [ask] for an update that shows this payload
 * @property {(view: View) => void} [onShown] told of each update
 */

/** The whole page. It starts from the update that Python wrote into the document. */
export class Preview {
  #root = /** @type {HTMLElement} */ (document.getElementById("preview"));
  #text = document.getElementById("update")?.textContent ?? "";
  /** @type {Update} */
  #update = JSON.parse(this.#text);
  /** @type {Map<string, Stage>} */
  #stages = new Map();
  #stageKey = "";
  /** @type {import("./toolbar.js").Connection} */
  #connection = null;
  /** Whether the last drawing had something to say about a submit. */
  #hadOutcome = false;
  /** @type {{ values: string, outcome: string } | null} The last test that was asked for, with its values as JSON. */
  #lastTest = null;
  #surroundings;
  /** An exported page keeps its pick under this, so that an export of another payload starts there. */
  #pickKey = `${this.#view.key} pick from ${this.#view.payload}`;

  /** @param {Surroundings} surroundings */
  constructor(surroundings) {
    this.#surroundings = surroundings;
    // Not `click`, which labels repeat, arrow keys imitate and disabled controls swallow.
    this.#root.addEventListener("pointerup", (event) => {
      // The event's `target` stops at the card's shadow root.
      const target = /** @type {Element} */ (event.composedPath()[0]);
      const pointer = target.closest("[data-pointer]")?.getAttribute("data-pointer");
      if (event.button === 0 && typeof pointer === "string") this.#reveal(pointer, this.#view.payload);
    });
    restoreTheme(surroundings.store);
    document.body.classList.add("themed");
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

  get #stage() {
    const key = this.#stageKey;
    const stage = this.#stages.get(key) ?? new Stage(this.#surroundings.store, key, () => this.#draw());
    this.#stages.set(key, stage);
    return stage;
  }

  /** A file keeps the key that it had before it was renamed. */
  #fileKey() {
    return this.#surroundings.store.get(`${this.#view.key} was`) ?? this.#view.key;
  }

  #show() {
    const { payload, payloads, drawables } = this.#view;
    const traits = payloads.map(({ title, digest }) => ({ whole: `${digest} ${title}`, name: title }));
    const id = new Identities(this.#surroundings.store, `${this.#fileKey()} payloads`).of("all", traits)[payload - 1];
    this.#stageKey = id ? `${this.#fileKey()} payload ${id}` : this.#fileKey();
    this.#surroundings.onShown?.(this.#view);
    this.#stage.show(drawables[payload], this.#update.reveals);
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

  /** What became of a test stays on show until a value changes. */
  #testOffer() {
    const { addTest } = this.#surroundings;
    const { payload, drawables } = this.#view;
    const state = this.#stage.report?.state;
    if (!addTest || !state || !drawables[payload]?.takesTests || drawables[payload].draft) return null;
    const values = JSON.stringify([payload, state]);
    const add = async () => {
      const outcome = await addTest(state, payload);
      this.#lastTest = outcome ? { values, outcome } : null;
      this.#draw();
    };
    return { add, outcome: this.#lastTest?.values === values ? this.#lastTest.outcome : null };
  }

  #draw() {
    const { view, media } = this.#update;
    const stage = this.#stage;
    const drawable = view.drawables[view.payload];
    const { namedValues = [], blockers = [], notes = [] } = stage.report ?? {};
    const notice = view.notice ?? drawable?.notice;
    const actions = {
      pick: (/** @type {number} */ payload) => this.#pick(payload),
      reset: () => stage.reset(),
      switchTheme: () => switchTheme(this.#surroundings.store),
    };
    document.title = `${view.name} · preview`;
    const page = [
      drawToolbar(view, this.#connection, actions),
      h(
        "div",
        { class: "workspace" },
        h(
          "main",
          {},
          view.payloads.length > 1 && drawPicker(view, actions.pick),
          notice && drawNotice(notice),
          h("div", { key: this.#stageKey }, stage.draw(media)),
        ),
        h(
          "aside",
          {},
          stage.sends && drawSent(stage, blockers),
          notes.length > 0 && drawHostNotes(notes),
          drawable && drawFindings(view, (finding) => this.#onFindingClick(finding)),
          namedValues.length > 0 && drawValues(namedValues, this.#testOffer()),
        ),
      ),
    ];
    keepingFocus(document, () => patch(this.#root, page));
    const hasOutcome = stage.sent !== null || blockers.length > 0;
    if (hasOutcome && !this.#hadOutcome) document.getElementById("sent")?.scrollIntoView({ block: "nearest" });
    this.#hadOutcome = hasOutcome;
  }
}
