// What the author sees beside the card, and the reader never does.

import { h } from "../dom.js";
import { icon } from "../icons.js";

/** @import { Field } from "../card/form.js" */
/** @import { Child, Drawing } from "../dom.js" */
/** @import { Session } from "../session.js" */
/** @import { Finding } from "../view.js" */

/** @type {(id: string, title: string, content: Drawing, action?: Child) => Drawing} */
function panel(id, title, content, action) {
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

/** @param {Session} session */
export function drawSent(session) {
  const { sent } = session;
  const content = h(
    "div",
    { "aria-live": "polite" },
    sent === null && h("p", { class: "muted" }, "Answer, and the exact message appears here."),
    sent !== null && h("pre", { class: "message" }, sent),
    sent === "" && h("p", { class: "muted" }, "The message is empty."),
  );
  const again =
    sent !== null && h("button", { class: "button quiet", onclick: () => session.reopen() }, "Answer again");
  return panel("sent", "What the model gets", content, again);
}

/** @type {(findings: Finding[], reveal: ((pointer: string) => void) | null) => Drawing} */
export function drawFindings(findings, reveal) {
  if (!findings.length)
    return panel("findings", "Findings", h("p", { class: "success" }, icon("check"), "No problems found"));
  // Errors come first, since they are what keeps a card from being used.
  const ranked = findings.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  const items = ranked.map(({ line, column, pointer, code, severity, message, help }) =>
    h(
      "li",
      {},
      h(
        reveal ? "button" : "div",
        { class: "finding", "data-severity": severity, onclick: reveal ? () => reveal(pointer) : undefined },
        h(
          "span",
          { class: "spread" },
          h("span", { class: "rule" }, `${severity}[${code}]`),
          h("span", { class: "place" }, `${line}:${column}`),
        ),
        h("span", { class: "line" }, withCode(message)),
        help && h("span", { class: "line muted" }, withCode(help)),
      ),
    ),
  );
  return panel("findings", "Findings", h("ul", {}, items));
}

/**
 * Values are shown as JSON, so that the text "30" can be told from the number.
 * @param {Field[]} fields
 */
export function drawValues(fields) {
  const rows = fields.flatMap(({ key, value }) => [
    h("dt", {}, key),
    h("dd", { "data-type": typeof value }, JSON.stringify(value)),
  ]);
  return panel("values", "Values", h("dl", {}, rows));
}

/**
 * Findings put names between backticks.
 * @param {string} text
 */
function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}
