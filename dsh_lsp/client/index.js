// Draws a card's program into any element. It knows nothing of the page around that element.

import { SUBMIT_ID, drawCard, drawNotice } from "./card/card.js";
import { Room } from "./card/room.js";
import { tabGroupsOf } from "./card/tabs.js";
import { keepingFocus, patch } from "./dom.js";
import { Form, byPlace } from "./form/form.js";
import { Session } from "./form/session.js";
import { blocks, fieldsOf, submittedMessage } from "./form/submission.js";
import { UnknownVersion, interpreterOf } from "./interpreter/index.js";
import { openShadow } from "./shadow.js";
import { WORDS } from "./words.js";

/** @import { CardContext, HostNote } from "./card/context.js" */
/** @import { Drawing } from "./dom.js" */
/** @import { Identify } from "./form/form.js" */
/** @import { SavedState } from "./form/session.js" */
/** @import { Field } from "./form/submission.js" */
/** @import { Interpreter, State } from "./interpreter/interpreter.js" */
/** @import { Value } from "./view.js" */
/** @import { Words } from "./words.js" */
/**
 * @typedef {object} Options
 * @property {any} program the host's, of version 2 to 7, or ours. One that is damaged or too new is drawn as a notice.
 * @property {string} styles the text of the files in `styles/`, in the order of their names
 * @property {string} [language] Chinese if it starts with `zh`, and otherwise English
 * @property {unknown} [state] what `onChange` was last given. Whatever the program cannot take is ignored.
 * @property {(state: SavedState) => void} [onChange]
 * @property {(message: string) => unknown} [send] if it throws or rejects, the reader is told why and may try again
 * @property {boolean} [draft] the card is unfinished, so it is drawn dashed and cannot be used
 * @property {string} [today] as `2027-03-12`, in place of the reader's local date
 * @property {Identify} [identify] for a program that is being edited
 * @property {(report: Report) => void} [onDraw] for a page that shows an author more than the card
 *
 * @typedef {object} Report What is known about the card as it was last drawn.
 * @property {Record<string, Value>} state the value of each control, and the rows of each list
 * @property {string} today
 * @property {[string, Value][]} namedValues the same values one by one, those in rows too
 * @property {boolean} asks
 * @property {Blocker[]} blockers
 * @property {HostNote[]} notes
 *
 * @typedef {{ label: string, tabs: string[], goTo: () => void }} Blocker A field that stopped a submit.
 * @typedef {MountedCard} Card
 */

/** @type {(element: HTMLElement, options: Options) => Card} */
export function mountCard(element, options) {
  return new MountedCard(element, options);
}

class MountedCard {
  #options;
  #root;
  #canvas;
  #session;
  /** @type {{ program: unknown, interpreter: Interpreter } | undefined} */
  #loaded;
  /** @type {State} A draft lacks the controls that have errors, but the rest of it may read their last values. */
  #lastWholeState = new Map();
  /** @type {Set<string>} */
  #failedImages = new Set();
  #wasBlocked = false;
  #isSending = false;
  /** @type {string | null} */
  #failure = null;

  /**
   * @param {HTMLElement} element
   * @param {Options} options
   */
  constructor(element, options) {
    this.#options = options;
    this.#session = new Session(options.state);
    ({ root: this.#root, canvas: this.#canvas } = openShadow(element, options.styles));
    this.#draw();
  }

  get state() {
    return this.#session.save();
  }

  /**
   * Changes some of the options. What the reader has done is kept, unless a `state` is given.
   * @param {Partial<Omit<Options, "styles">>} changes
   */
  update(changes) {
    this.#options = { ...this.#options, ...changes };
    if ("state" in changes) {
      this.#session = new Session(changes.state);
      this.#wasBlocked = false;
      this.#failure = null;
    }
    this.#draw();
  }

  /** Empties the element. A message that is on its way is still reported to `onChange` once it is sent. */
  destroy() {
    this.#canvas.parentElement?.remove();
    patch(this.#canvas, []);
  }

  #draw() {
    if (!this.#root.contains(this.#canvas)) return;
    const { program, onDraw } = this.#options;
    const language = /^zh/i.test(this.#options.language ?? "") ? "zh" : "en";
    const words = WORDS[language];
    const today = this.#session.sentOn ?? this.#options.today ?? localDate();
    /** @type {Report} */
    let report = { state: {}, today, namedValues: [], asks: false, blockers: [], notes: [] };
    this.#canvas.lang = language;
    try {
      const drawn = this.#describe(words, today);
      keepingFocus(this.#root, () => patch(this.#canvas, [drawn.drawing]));
      report = drawn.report;
    } catch (error) {
      const isTooNew = error instanceof UnknownVersion;
      if (!isTooNew) console.error(error);
      patch(this.#canvas, [drawNotice(program?.title, isTooNew ? words.tooNew : words.damaged)]);
    }
    onDraw?.(report);
  }

  /** @type {(words: Words, today: string) => { drawing: Drawing, report: Report }} */
  #describe(words, today) {
    const { program, draft: isDraft = false, identify = byPlace } = this.#options;
    const session = this.#session;
    const interpreter = this.#interpreter();
    const { isPlain } = interpreter;
    const form = new Form(interpreter, session, { today, identify });
    if (!isDraft) this.#lastWholeState = form.state;
    const view = interpreter.view(isDraft ? new Map([...this.#lastWholeState, ...form.state]) : form.state, today);

    const asks = Boolean(view.ask) && !isDraft;
    const fields = asks ? fieldsOf(view.nodes, isPlain) : [];
    const blocking = fields.filter(({ control }) => blocks(control, isPlain));
    const flagged = this.#wasBlocked ? blocking : [];
    const message = asks ? submittedMessage(view, fields, session.note) : null;
    /** @type {CardContext} */
    const context = {
      session,
      change: (edit, focus) => this.#change(edit, focus),
      focus: (id) => this.#focus(id),
      identify,
      tabGroups: tabGroupsOf(program, identify),
      rowKeys: form.rowKeys,
      failedImages: this.#failedImages,
      room: new Room(),
      isPlain,
      words,
      locked: isDraft || this.#isSending || session.sent !== null,
      flagged: new Set(flagged.map(({ control }) => control)),
      notes: [],
      places: new Map(),
    };
    const press = () => {
      if (blocking.length > 0) this.#block(isPlain ? undefined : blockerOf(blocking[0], context));
      else if (message !== null) this.#send(message, today);
    };
    const drawing = drawCard(view, context, {
      isDraft,
      canReset: !isPlain && !context.locked && form.state.size > 0,
      submit: asks ? { press, isEmpty: message === null, isSending: this.#isSending, failure: this.#failure } : null,
    });
    const blockers = flagged.map((field) => blockerOf(field, context));
    const state = Object.fromEntries(form.state);
    return { drawing, report: { state, today, namedValues: form.namedValues(), asks, blockers, notes: context.notes } };
  }

  #interpreter() {
    const { program } = this.#options;
    if (!this.#loaded || this.#loaded.program !== program)
      this.#loaded = { program, interpreter: interpreterOf(program) };
    return this.#loaded.interpreter;
  }

  /** @type {CardContext["change"]} */
  #change(edit, focus) {
    edit();
    this.#draw();
    if (focus !== undefined) this.#focus(focus);
    this.#options.onChange?.(this.state);
  }

  /** @param {string} id */
  #focus(id) {
    const element = this.#root.getElementById(id);
    /** @type {HTMLElement | null | undefined} */
    const control = element?.querySelector("input, select, textarea, button, [tabindex]");
    (control ?? element)?.focus();
  }

  /** @param {Blocker} [first] the field to take the reader to. The host's cards leave the reader where they are. */
  #block(first) {
    this.#wasBlocked = true;
    this.#draw();
    first?.goTo();
  }

  /** @type {(message: string, today: string) => Promise<void>} */
  async #send(message, today) {
    const session = this.#session;
    if (this.#isSending || session.sent !== null) return;
    this.#isSending = true;
    this.#failure = null;
    this.#draw();
    try {
      await this.#options.send?.(message);
      Object.assign(session, { sent: message, sentOn: today });
    } catch (error) {
      this.#failure = error instanceof Error ? error.message : String(error);
    }
    // A reader who has gone on to type elsewhere keeps their place.
    const retries = this.#failure !== null && this.#root.activeElement !== null;
    this.#change(() => (this.#isSending = false), retries ? SUBMIT_ID : undefined);
  }
}

/** @type {(field: Field, context: CardContext) => Blocker} */
function blockerOf({ control, label }, { places, focus }) {
  const { id = "", tabs = [] } = places.get(control) ?? {};
  const goTo = () => {
    for (const tab of tabs) tab.open();
    focus(id);
  };
  return { label, tabs: tabs.map((tab) => tab.label), goTo };
}

function localDate() {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate())).toISOString().slice(0, 10);
}
