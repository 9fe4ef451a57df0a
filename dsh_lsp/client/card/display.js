// Nodes that only show something.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { words } from "../words.js";
import { NEW_TAB, optionalLine, richText } from "./text.js";

/** @import { DisplayKind } from "../program.js" */
/** @import { Drawer, Drawers } from "./context.js" */

/** @type {Drawers<DisplayKind>} */
export const display = {
  heading: (node, { scope }) => h("h3", {}, richText(node.text, scope)),
  text: (node, { scope }) => h("p", {}, richText(node.text, scope)),
  divider: () => h("hr"),
  callout: (node, { scope }) =>
    h("div", { role: "note", "data-tone": node.tone ?? "neutral" }, richText(node.text, scope)),
  badge: (node, { scope }) => h("span", { "data-tone": node.tone ?? "neutral" }, richText(node.text, scope)),
  link: (node, { scope }) => h("a", { href: node.href, ...NEW_TAB }, richText(node.text, scope)),

  stat: (node, { scope }) =>
    h(
      "div",
      {},
      optionalLine("muted", node.label, scope),
      optionalLine("stat-value", node.value, scope),
      optionalLine("muted", node.hint, scope),
    ),

  progress: (node, { scope, id }) =>
    h(
      "div",
      {},
      h(
        "div",
        { class: "spread" },
        h("span", { class: "label", id }, node.label ? richText(node.label, scope) : words.progress),
        h("span", { class: "readout" }, `${Math.round(node.value)}%`),
      ),
      h(
        "div",
        { role: "progressbar", "aria-labelledby": id, "aria-valuenow": node.value },
        h("div", { style: { width: `${node.value}%` } }),
      ),
    ),

  table: (node, { scope }) => {
    const header = h(
      "tr",
      {},
      node.columns.map((column) => h("th", { scope: "col" }, column)),
    );
    const rows = node.rows.map((row) =>
      h(
        "tr",
        {},
        row.map((cell) => h("td", {}, richText(cell, scope))),
      ),
    );
    return h("div", {}, h("table", {}, h("thead", {}, header), h("tbody", {}, rows)));
  },

  keyValue: (node, { scope }) =>
    h(
      "dl",
      { style: { "--columns": node.columns ?? 1 } },
      node.items.map(({ label, value }) =>
        h("div", {}, h("dt", { class: "muted" }, richText(label, scope)), h("dd", {}, richText(value, scope))),
      ),
    ),

  steps: milestones,
  timeline: milestones,

  codeblock: (node, { scope }) =>
    h(
      "figure",
      {},
      (node.title || node.language) &&
        h(
          "figcaption",
          { class: "spread" },
          h("span", {}, node.title && richText(node.title, scope)),
          h("span", { class: "muted" }, node.language),
        ),
      h("pre", {}, node.code),
    ),

  quote: (node, { scope }) =>
    h("blockquote", {}, h("p", {}, richText(node.text, scope)), optionalLine("muted", node.cite, scope)),

  image: (node, { session }) => {
    const failure = `failed ${node.src}`;
    const frame = { "data-radius": node.radius ?? "md", style: { height: `${node.height ?? 160}px` } };
    if (session.shown(failure)) return h("div", { ...frame, class: "unavailable" }, node.alt || icon("missing"));
    return h("img", {
      ...frame,
      "data-fit": node.fit,
      src: node.src,
      alt: node.alt ?? "",
      onerror: () => session.show(failure, true),
    });
  },
};

/** @type {Drawer<"steps" | "timeline">} */
function milestones(node, { scope }) {
  const items = node.items.map(({ label, description, time, state = "pending" }) =>
    h(
      "li",
      { "data-state": state },
      h("span", { class: "marker", role: "img", "aria-label": state }, state === "done" && icon("check")),
      h(
        "div",
        {},
        optionalLine("muted", time, scope),
        optionalLine("milestone", label, scope),
        optionalLine("muted", description, scope),
      ),
    ),
  );
  return h("ol", {}, items);
}
