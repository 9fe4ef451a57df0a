import { h, withText } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";
import { Form } from "./form.js";
import { drawNode } from "./nodes.js";
import { fieldLabel, submittedMessage, unmetFields } from "./submission.js";
import { OpenTabs } from "./tabs.js";
import { optionalLine, plainText } from "./text.js";

/** @import { Drawing } from "../dom.js" */
/** @import { Blocker, HostNote, Stage } from "../../preview/static/page/stage.js" */
/** @import { Card } from "../program.js" */
/** @import { Session } from "../session.js" */
/** @import { Drawable } from "../../preview/static/view.js" */
/** @import { Field } from "./form.js" */

// Not an identifier, so no control can have it for a key.
const NOTE = "(note)";
const SUBMIT_BLOCKED = "submit blocked";

/** @type {(card: Card, drawable: Drawable, session: Session) => Stage} */
export function drawCard(card, { draft, pointers }, session) {
  const form = new Form(card.nodes, session, draft);
  const openTabs = new OpenTabs(card.nodes, session);
  const sends = Boolean(card.ask) && !draft;
  const locked = draft || session.sent !== null;
  const flagged = new Set(sends && session.shown(SUBMIT_BLOCKED) ? unmetFields(form) : []);
  /** @type {HostNote[]} */
  const notes = [];
  const shared = { session, form, openTabs, locked, flagged, notes, row: null };
  const nodes = card.nodes.map((node, index) =>
    drawNode(node, { ...shared, pointer: pointers[index], id: `node/${index}` }),
  );
  const drawing = h(
    "article",
    { key: "card", class: draft ? "card draft" : "card" },
    h(
      "header",
      {},
      h("div", { class: "spread" }, h("h2", {}, card.title), draft && h("span", { class: "chip" }, words.preview)),
      optionalLine("description", card.description, form.scope(null)),
    ),
    h("div", { class: "nodes" }, nodes),
    sends && drawFooter(card, form, session, flagged.size > 0),
  );
  const blockers = [...flagged].map((field) => asBlocker(field, form, openTabs));
  return { drawing, sends, fields: [...form.fields.values()], blockers, notes };
}

/** @type {(field: Field, form: Form, openTabs: OpenTabs) => Blocker} */
function asBlocker(field, form, openTabs) {
  const { path } = field;
  const around = path.flatMap((node, depth) => {
    if (node.kind !== "tabs") return [];
    const index = node.tabs.findIndex(({ children }) => children.includes(path[depth + 1]));
    const row = path.slice(0, depth).some(({ kind }) => kind === "list") ? field.row : null;
    const open = () => openTabs.of(node, row).open(index);
    return [{ label: plainText(node.tabs[index].label, form.scope(row)), open }];
  });
  const goTo = () => {
    for (const tab of around) tab.open();
    const frame = document.querySelector(`[data-field="${CSS.escape(field.key)}"]`);
    frame?.scrollIntoView({ block: "center" });
    /** @type {HTMLElement | null | undefined} */ (
      frame?.querySelector("input, textarea, button, [tabindex]")
    )?.focus();
  };
  return { label: fieldLabel(field, form), tabs: around.map(({ label }) => label), goTo };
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
