// Nodes that only show something.

import { h } from "../dom.js";
import { plainText } from "../form/submission.js";
import { icon } from "../icons.js";
import { NO_VALUE } from "../interpreter/formulas/values.js";
import { emsOf, emsOfLongestWord } from "./figures.js";
import { drawTable } from "./table.js";
import { NEW_TAB, optionalLine, richText } from "./text.js";

/** @import { DisplayKind } from "../view.js" */
/** @import { Drawer, Drawers } from "./context.js" */

/** @type {Drawers<DisplayKind>} */
export const display = {
  heading: (node, context) => h("h3", {}, richText(node.text, context)),
  text: (node, context) => h("p", {}, richText(node.text, context)),
  divider: () => h("hr"),
  callout: (node, context) =>
    h("div", { role: "note", "data-tone": node.tone ?? "neutral" }, richText(node.text, context)),
  badge: (node, context) => h("span", { "data-tone": node.tone ?? "neutral" }, richText(node.text, context)),
  link: (node, context) => h("a", { href: webAddress(node.href), ...NEW_TAB }, richText(node.text, context)),

  stat: (node, context) => {
    const text = plainText(node.value);
    const style = { "--ems": emsOf(text) || 1, "--ems-of-word": emsOfLongestWord(text) };
    return h(
      "div",
      {},
      optionalLine("muted", node.label, context),
      h(
        "div",
        {},
        h("div", { class: "fitted", style }, optionalLine("stat-value", node.value, context)),
        optionalLine("muted", node.hint, context),
      ),
    );
  },

  progress: ({ label, value }, context) =>
    h(
      "div",
      {},
      h(
        "div",
        { class: "spread" },
        h("span", { class: "label", id: context.id }, label ? richText(label, context) : context.words.progress),
        h("span", { class: "readout" }, value === undefined ? NO_VALUE : `${Math.round(value)}%`),
      ),
      h(
        "div",
        { role: "progressbar", "aria-labelledby": context.id, "aria-valuenow": value },
        h("div", { style: { width: `${value ?? 0}%` } }),
      ),
    ),

  table: drawTable,

  keyValue: (node, context) =>
    h(
      "dl",
      { style: { "--columns": node.columns ?? 1 } },
      node.items.map(({ label, value }) =>
        h("div", {}, h("dt", { class: "muted" }, richText(label, context)), h("dd", {}, richText(value, context))),
      ),
    ),

  steps: milestones,
  timeline: milestones,

  codeblock: (node, context) =>
    h(
      "figure",
      {},
      (node.title || node.language) &&
        h(
          "figcaption",
          { class: "spread" },
          h("span", {}, node.title && richText(node.title, context)),
          h("span", { class: "muted" }, node.language),
        ),
      h("pre", {}, node.code),
    ),

  quote: (node, context) =>
    h("blockquote", {}, h("p", {}, richText(node.text, context)), optionalLine("muted", node.cite, context)),

  image: (node, { failedImages, change }) => {
    const frame = { "data-radius": node.radius ?? "md", style: { height: `${node.height ?? 160}px` } };
    if (failedImages.has(node.src)) return h("div", { ...frame, class: "unavailable" }, node.alt || icon("missing"));
    return h("img", {
      ...frame,
      "data-fit": node.fit,
      src: webAddress(node.src),
      alt: node.alt ?? "",
      referrerpolicy: "no-referrer",
      onerror: () => change(() => failedImages.add(node.src)),
    });
  },
};

/** @type {Drawer<"steps" | "timeline">} */
function milestones(node, context) {
  const items = node.items.map(({ label, description, time, state = "pending" }) =>
    h(
      "li",
      { "data-state": state },
      h("span", { class: "marker", role: "img", "aria-label": state }, state === "done" && icon("check")),
      h(
        "div",
        {},
        optionalLine("muted", time, context),
        optionalLine("milestone", label, context),
        optionalLine("muted", description, context),
      ),
    ),
  );
  return h("ol", {}, items);
}

/**
 * The compiler allows no other address, but a stored program may not have come from it.
 * @param {string} url
 */
function webAddress(url) {
  if (!["http:", "https:"].includes(new URL(url).protocol)) throw new TypeError("An address is not http or https.");
  return url;
}
