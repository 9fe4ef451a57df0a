import { h, withText } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";
import { Form } from "./form.js";
import { drawNode } from "./nodes.js";
import { submittedMessage, unmetFields } from "./submission.js";
import { optionalLine } from "./text.js";

/** @import { Drawing } from "../dom.js" */
/** @import { Card } from "../program.js" */
/** @import { Session } from "../session.js" */
/** @import { DrawableView } from "../view.js" */

// Not an identifier, so no control can have it for a key.
const NOTE = "(note)";
const SUBMIT_BLOCKED = "submit blocked";

/**
 * A draft shows its starting values, like a card that the host is still receiving.
 * @type {(card: Card, view: DrawableView, session: Session) => Form}
 */
export function formOf(card, view, session) {
  return new Form(card.nodes, (key) => (view.draft ? undefined : session.entered(key)));
}

/** @type {(card: Card, form: Form, view: DrawableView, session: Session) => Drawing} */
export function drawCard(card, form, { draft, pointers }, session) {
  const asks = Boolean(card.ask) && !draft;
  const locked = draft || session.sent !== null;
  const flagged = new Set(asks && session.shown(SUBMIT_BLOCKED) ? unmetFields(form) : []);
  const nodes = card.nodes.map((node, index) =>
    drawNode(node, { session, form, locked, flagged, pointer: pointers[index], id: `node/${index}`, row: null }),
  );
  return h(
    "article",
    { key: "card", class: draft ? "card draft" : "card" },
    h(
      "header",
      {},
      h("div", { class: "spread" }, h("h2", {}, card.title), draft && h("span", { class: "chip" }, words.preview)),
      optionalLine("description", card.description, form.scope(null)),
    ),
    h("div", { class: "nodes" }, nodes),
    asks && drawFooter(card, form, session, flagged.size > 0),
  );
}

/** @type {(card: Card, form: Form, session: Session, blocked: boolean) => Drawing} */
function drawFooter({ title = "", ask, submit }, form, session, blocked) {
  const sent = session.sent !== null;
  const note = submit?.allowNote ? String(session.entered(NOTE) ?? "") : "";
  const message = submittedMessage(title, form, note);
  const onclick = () => {
    if (unmetFields(form).length) session.show(SUBMIT_BLOCKED, true);
    else if (message !== null) session.send(message);
  };
  const noteBox = h("textarea", {
    rows: 2,
    value: note,
    disabled: sent,
    oninput: withText((text) => session.enter(NOTE, text)),
  });
  return h(
    "footer",
    {},
    h("p", { class: "prompt" }, ask?.prompt),
    submit?.allowNote && h("label", { class: "labelled" }, h("span", { class: "label" }, submit.noteLabel), noteBox),
    h(
      "div",
      { class: "actions" },
      h("button", { class: "button primary submit", disabled: sent || message === null, onclick }, submit?.label),
      h(
        "span",
        { role: "status" },
        sent && h("span", { class: "success" }, icon("check"), words.sent),
        blocked && h("span", { class: "error" }, words.blocked),
        message === null && h("span", { class: "muted" }, words.nothingToSend),
      ),
    ),
  );
}
