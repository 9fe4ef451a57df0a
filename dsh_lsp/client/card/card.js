// The card around the nodes: its title, Reset, and the footer of one that asks.

import { h, withText } from "../dom.js";
import { isOutsideEnds } from "../form/values.js";
import { icon } from "../icons.js";
import { drawNodes } from "./nodes.js";
import { optionalLine } from "./text.js";

/** @import { Drawing } from "../dom.js" */
/** @import { View } from "../view.js" */
/** @import { CardContext } from "./context.js" */
/**
 * @typedef {object} Submit
 * @property {() => void} press
 * @property {boolean} isEmpty there is nothing to send
 * @property {boolean} isSending
 * @property {string | null} failure why the last attempt to send failed
 */

export const SUBMIT_ID = "submit";

/** @type {(view: View, context: CardContext, parts: { isDraft: boolean, canReset: boolean, submit: Submit | null }) => Drawing} */
export function drawCard(view, context, { isDraft, canReset, submit }) {
  const { words } = context;
  return h(
    "article",
    { key: "card", class: `card ${context.isPlain ? "plain" : "own"} ${isDraft ? "draft" : ""}` },
    h(
      "header",
      {},
      h(
        "div",
        { class: "spread" },
        h("h2", {}, view.title),
        isDraft && h("span", { class: "chip" }, words.preview),
        canReset && drawReset(context),
      ),
      optionalLine("description", view.description, context),
    ),
    h("div", { class: "nodes" }, drawNodes(view.nodes, context, { id: "node", row: null, tabs: [], round: "" })),
    (view.isCut || context.room.isFull) && h("p", { class: "aside" }, words.cut),
    submit && drawFooter(view, context, submit),
  );
}

/**
 * In place of a card that cannot be drawn.
 * @type {(title: unknown, notice: string) => Drawing}
 */
export function drawNotice(title, notice) {
  return h(
    "article",
    { key: "notice", class: "card draft" },
    typeof title === "string" && h("h2", {}, title),
    h("p", { class: "aside", role: "status" }, notice),
  );
}

/** @param {CardContext} context */
function drawReset({ session, words, change }) {
  const undoes = session.canUndoReset;
  const onclick = () => change(() => (undoes ? session.undoReset() : session.reset()));
  return h(
    "button",
    { class: "button quiet reset", disabled: !undoes && !session.hasChanges, onclick },
    icon("reset"),
    undoes ? words.undoReset : words.reset,
  );
}

/** @type {(view: View, context: CardContext, submit: Submit) => Drawing} */
function drawFooter(view, context, submit) {
  const { session, words, locked } = context;
  const { label = words.submit, allowNote, noteLabel = words.note } = view.submit ?? {};
  const noteBox = h("textarea", {
    rows: 2,
    value: session.note,
    disabled: locked,
    oninput: withText((text) => context.change(() => (session.note = text))),
  });
  const disabled = locked || submit.isEmpty;
  return h(
    "footer",
    {},
    h("p", { class: "prompt" }, view.ask?.prompt),
    allowNote && h("label", { class: "labelled" }, h("span", { class: "label" }, noteLabel), noteBox),
    h(
      "div",
      { class: "actions" },
      h("button", { id: SUBMIT_ID, class: "button primary submit", disabled, onclick: submit.press }, label),
      h("span", { role: "status" }, drawStatus(context, submit)),
    ),
  );
}

/** @type {(context: CardContext, submit: Submit) => Drawing | null} */
function drawStatus({ session, words, flagged, isPlain }, { isSending, isEmpty, failure }) {
  if (session.sent !== null) return h("span", { class: "success" }, icon("check"), words.sent);
  if (isSending) return h("span", { class: "muted" }, words.sending);
  if (flagged.size > 0) {
    return h(
      "span",
      { class: "error" },
      !isPlain && [...flagged].some(isOutsideEnds) ? words.correctFirst : words.blocked,
    );
  }
  if (failure !== null) return h("span", { class: "error" }, words.notSent(failure.replace(/[.。]$/, "")));
  return isEmpty ? h("span", { class: "muted" }, words.nothingToSend) : null;
}
