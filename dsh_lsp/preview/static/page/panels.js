// What the author sees beside the card, and the reader never does.

import { h } from "../../../client/dom.js";

/** @import { HostNote } from "../../../client/card/context.js" */
/** @import { Child, Drawing } from "../../../client/dom.js" */
/** @import { Blocker, Report } from "../../../client/index.js" */
/** @import { Stage } from "./stage.js" */

/** @type {(id: string, title: string, content: Drawing, action?: Child) => Drawing} */
export function panel(id, title, content, action) {
  return h(
    "section",
    { key: id, id, class: "panel" },
    h("header", { class: "spread" }, h("h2", {}, title), action),
    content,
  );
}

/** @param {string} notice */
export function drawNotice(notice) {
  return h("p", { class: "notice", role: "status" }, withCode(notice));
}

/** @type {(stage: Stage, blockers: Blocker[]) => Drawing} */
export function drawSent(stage, blockers) {
  const { sent } = stage;
  const content = h(
    "div",
    { "aria-live": "polite" },
    blockers.length > 0 && drawBlockers(blockers),
    sent === null && !blockers.length && h("p", { class: "muted" }, "Answer, and the exact message appears here."),
    sent !== null && h("pre", { class: "message" }, sent),
    sent === "" && h("p", { class: "muted" }, "The message is empty."),
  );
  const again = sent !== null && h("button", { class: "button quiet", onclick: () => stage.reopen() }, "Answer again");
  return panel("sent", "What the model gets", content, again);
}

/** @param {Blocker[]} blockers */
function drawBlockers(blockers) {
  const items = blockers.map(({ label, tabs, goTo }) =>
    h(
      "li",
      {},
      h(
        "button",
        { class: "blocker", onclick: goTo },
        label,
        tabs.length > 0 && h("span", { class: "muted" }, ` on the tab ${tabs.join(" › ")}`),
      ),
    ),
  );
  return h("div", {}, h("p", {}, "Nothing was sent. These fields are empty or out of range:"), h("ul", {}, items));
}

/** @param {HostNote[]} notes */
export function drawHostNotes(notes) {
  // The rows of a list repeat the notes of their template.
  const distinct = new Map(notes.map((note) => [`${note.pointer} ${note.text}`, note]));
  const items = [...distinct.values()].map(({ pointer, text }) => h("li", { "data-pointer": pointer }, text));
  return panel("host-notes", "What the host hides", h("ul", {}, items));
}

/**
 * Values are shown as JSON, so that the text "30" can be told from the number.
 * @param {Report["namedValues"]} values
 * @param {{ add(): void, outcome: string | null } | null} test null if the page cannot add a test to this card
 */
export function drawValues(values, test) {
  const rows = values.flatMap(([key, value]) => [
    h("dt", {}, key),
    h("dd", { "data-type": typeof value }, JSON.stringify(value)),
  ]);
  const title = "Add a test to the card: these values must go on giving the figures that it shows now";
  const add = test && h("button", { class: "button quiet", title, onclick: test.add }, "Add as a test");
  const outcome = test?.outcome ? h("p", { class: "muted", role: "status" }, withCode(test.outcome)) : null;
  return panel("values", "Values", h("div", {}, h("dl", {}, rows), outcome), add);
}

/**
 * Findings put names between backticks.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
