// The stage shows one payload as its reader would see it, and keeps what they do to it while the source is edited.

import { mountCard } from "../../../client/index.js";
import { h } from "../../../client/dom.js";
import { Identities } from "../identities.js";
import { drawBoard } from "../question_tools/board.js";
import { drawFollowup } from "../question_tools/followup.js";
import { drawQuestions } from "../question_tools/questions.js";
import { Session } from "../session.js";
import { withPointers } from "./pointers.js";

/** @import { Drawing } from "../../../client/dom.js" */
/** @import { SavedState } from "../../../client/form/session.js" */
/** @import { Card, Report } from "../../../client/index.js" */
/** @import { Store } from "../store.js" */
/** @import { Drawable, Update } from "../update.js" */

export class Stage {
  /** @type {Report | null} What the card last said about itself, its present values among it. */
  report = null;
  /** @type {Drawable | undefined} */
  #drawable;
  /** @type {Card | undefined} */
  #card;
  #host = Object.assign(document.createElement("div"), { className: "card-host" });
  #questions;
  #store;
  #key;
  #redraw;

  /**
   * @param {Store} store
   * @param {string} key
   * @param {() => void} redraw of the page
   */
  constructor(store, key, redraw) {
    this.#store = store;
    this.#key = key;
    this.#redraw = redraw;
    this.#questions = new Session(store, key, redraw);
  }

  /** The text that the model got. */
  get sent() {
    return this.#drawable?.tool === "card" ? (this.#card?.state.sent ?? null) : this.#questions.sent;
  }

  get sends() {
    return this.#drawable?.tool === "card" ? Boolean(this.report?.asks) : Boolean(this.#drawable?.tool);
  }

  /**
   * What was sent stays on show until the payload itself changes, which it does not when a log grows.
   * @type {(drawable: Drawable | undefined, reveals: boolean) => void}
   */
  show(drawable, reveals) {
    if (this.sent !== null && JSON.stringify(drawable?.program) !== JSON.stringify(this.#drawable?.program)) {
      this.reopen();
    }
    this.#drawable = drawable;
    this.report = null;
    if (drawable?.tool !== "card") return this.#redraw();
    this.#host.classList.toggle("reveals", reveals);
    const content = { program: withPointers(drawable), draft: drawable.draft, today: drawable.today ?? undefined };
    if (this.#card) this.#card.update(content);
    else this.#card = this.#mount(content);
  }

  /** Takes back what was sent and keeps the values, which a reader cannot do but an author needs. */
  reopen() {
    if (this.#card) this.#restore({ ...this.#card.state, sent: null });
    this.#questions.reopen();
  }

  reset() {
    this.#restore(null);
    this.#questions.reset();
  }

  /** @type {(media: Update["media"]) => Drawing | undefined} */
  draw(media) {
    const drawable = this.#drawable;
    switch (drawable?.tool) {
      case "card":
        return h("div", { key: "card", draw: this.#holdCard });
      case "followup":
        return drawFollowup(drawable.program, drawable, this.#questions);
      case "ask_user_choice":
        return drawBoard(drawable.program, drawable, media, this.#questions);
      case "ask_user_question":
        return drawQuestions(drawable.program, drawable, this.#questions);
      case null:
        return h("p", { class: "card draft nothing" }, "There is nothing to draw until the errors are fixed.");
    }
  }

  /** @param {HTMLElement} holder */
  #holdCard = (holder) => {
    if (this.#host.parentNode !== holder) holder.append(this.#host);
  };

  /** @param {{ program: unknown, draft: boolean, today?: string }} content */
  #mount(content) {
    const identities = new Identities(this.#store, `${this.#key} identities`);
    return mountCard(this.#host, {
      ...content,
      styles: document.querySelector("style[nonce]")?.textContent ?? "",
      language: navigator.language,
      state: this.#store.get(this.#key),
      identify: (sequence, things) => identities.of(sequence, things),
      // As in the host, a reload after sending starts afresh.
      onChange: (state) => this.#store.set(this.#key, state.sent === null ? state : null),
      onDraw: (report) => {
        this.report = this.#drawable?.tool === "card" ? report : null;
        this.#redraw();
      },
    });
  }

  /** @param {SavedState | null} state */
  #restore(state) {
    this.#store.set(this.#key, state);
    this.#card?.update({ state });
  }
}
