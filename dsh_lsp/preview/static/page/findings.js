// The panel of findings: those of the payload on show, and then those of the rest of the file.

import { h } from "../../../client/dom.js";
import { icon } from "../../../client/icons.js";
import { panel, withCode } from "./panels.js";
import { counted } from "./toolbar.js";

/** @import { Child, Drawing } from "../../../client/dom.js" */
/** @import { Finding, PayloadSummary, View } from "../update.js" */
/** @typedef {(finding: Finding) => (() => void) | undefined} OnClick what a click on a finding does, if anything */

const MOST_ELSEWHERE = 50;

/** @type {(view: View, onClick: OnClick) => Drawing} */
export function drawFindings(view, onClick) {
  // Errors come first, since they are what keeps a card from being used.
  const ranked = view.findings.toSorted((a, b) => Number(b.severity === "error") - Number(a.severity === "error"));
  if (!ranked.length) {
    return panel("findings", "Findings", h("p", { class: "success" }, icon("check"), "No problems found"));
  }
  const own = ranked.filter(({ payload }) => payload === view.payload);
  const elsewhere = ranked.filter(({ payload }) => payload !== view.payload).slice(0, MOST_ELSEWHERE);
  const content = [
    own.length ? drawList(own, onClick) : h("p", { class: "muted" }, "None in this payload."),
    ...drawElsewhere(elsewhere, view, onClick),
  ];
  return panel("findings", "Findings", h("div", {}, content));
}

/** @type {(findings: Finding[], view: View, onClick: OnClick) => Child[]} */
function drawElsewhere(findings, view, onClick) {
  const groups = [...Map.groupBy(findings, ({ payload }) => payload)].flatMap(([payload, group]) => [
    h("h3", {}, `Payload ${payload}`, h("span", { class: "muted" }, ` ${view.payloads[payload - 1].title}`)),
    drawList(group, onClick),
  ]);
  const unlisted = total(view.payloads.toSpliced(view.payload - 1, 1)) - findings.length;
  const rest = `Other payloads have ${counted(unlisted, "more finding")}. Pick one to see all of its own.`;
  return [...groups, unlisted > 0 && h("p", { class: "muted unlisted" }, rest)];
}

/** @param {PayloadSummary[]} payloads */
const total = (payloads) => payloads.flatMap(({ counts }) => Object.values(counts)).reduce((sum, n) => sum + n, 0);

/** @type {(findings: Finding[], onClick: OnClick) => Drawing} */
function drawList(findings, onClick) {
  const items = findings.map((finding) => {
    const { line, column, code, severity, message, help } = finding;
    const onclick = onClick(finding);
    return h(
      "li",
      {},
      h(
        onclick ? "button" : "div",
        { class: "finding", "data-severity": severity, onclick },
        h(
          "span",
          { class: "spread" },
          h("span", { class: "rule" }, `${severity}[${code}]`),
          h("span", { class: "place" }, `${line}:${column}`),
        ),
        h("span", { class: "line" }, withCode(message)),
        help && h("span", { class: "line muted" }, withCode(help)),
      ),
    );
  });
  return h("ul", {}, items);
}
