import { h, patch } from "../dom.js";
import { Session } from "../session.js";
import { drawFindings, drawNotice, drawSent, drawValues } from "./panels.js";
import { drawStage } from "./stage.js";
import { drawToolbar } from "./toolbar.js";
import { showTooltips } from "./tooltip.js";

/** @import { Update } from "../view.js" */

/** The whole page. It starts from the update that Python wrote into the document. */
export class Preview {
  #root = /** @type {HTMLElement} */ (document.getElementById("preview"));
  #text = document.getElementById("update")?.textContent ?? "";
  /** @type {Update} */
  #update = JSON.parse(this.#text);
  #session = this.#newSession();
  /** @type {import("./toolbar.js").Connection} */
  #connection = null;
  #wasSent = false;
  #reveal;

  /** @param {(pointer: string) => void} reveal asks the editor to show a place in the source */
  constructor(reveal = () => {}) {
    this.#reveal = reveal;
    // Not `click`, which labels repeat, arrow keys imitate and disabled controls swallow.
    this.#root.addEventListener("pointerup", ({ target, button }) => {
      const pointer = /** @type {Element} */ (target).closest("[data-pointer]")?.getAttribute("data-pointer");
      if (button === 0 && typeof pointer === "string" && this.#update.reveals) reveal(pointer);
    });
    showTooltips();
    this.#draw();
  }

  /** @param {string} text an update, as JSON */
  receive(text) {
    if (text === this.#text) return;
    const { key } = this.#update.view;
    this.#text = text;
    this.#update = JSON.parse(text);
    if (this.#update.view.key !== key) this.#session = this.#newSession();
    // What was sent came from the old text.
    this.#session.reopen();
  }

  /** @param {import("./toolbar.js").Connection} connection */
  setConnection(connection) {
    this.#connection = connection;
    this.#draw();
  }

  #newSession() {
    return new Session(this.#update.view.key, () => this.#draw());
  }

  #draw() {
    const { view, reveals } = this.#update;
    const session = this.#session;
    const stage = drawStage(this.#update, session);
    document.title = `${view.name} · preview`;
    patch(this.#root, [
      drawToolbar(view, this.#connection, session),
      h(
        "div",
        { class: reveals ? "workspace reveals" : "workspace" },
        h("main", { key: view.key }, view.notice && drawNotice(view.notice), stage.drawing),
        h(
          "aside",
          {},
          stage.sends && drawSent(session),
          stage.drawing && drawFindings(view.findings, reveals ? this.#reveal : null),
          stage.fields.length > 0 && drawValues(stage.fields),
        ),
      ),
    ]);
    const sent = session.sent !== null;
    if (sent && !this.#wasSent) document.getElementById("sent")?.scrollIntoView({ block: "nearest" });
    this.#wasSent = sent;
  }
}
