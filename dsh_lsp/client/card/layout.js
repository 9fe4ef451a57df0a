// Containers. As in the host, `gap` and `padding` are plain pixels and default to none.

import { h } from "../dom.js";
import { drawTabs } from "./tabs.js";
import { optionalLine, richText } from "./text.js";

/** @import { CardNode, LayoutKind } from "../program.js" */
/** @import { Context, Drawers } from "./context.js" */

const pixels = (length = 0) => `${length}px`;

/** @param {{ children: CardNode[] }} parent @param {Context} context */
function children(parent, context, step = "") {
  return parent.children.map((child, index) => context.drawChild(child, `${step}/children/${index}`));
}

/** @type {Drawers<LayoutKind>} */
export const layout = {
  section: (node, context) =>
    h(
      "section",
      {},
      (node.title || node.description) &&
        h(
          "header",
          {},
          node.title && h("h3", {}, richText(node.title, context.scope)),
          optionalLine("muted", node.description, context.scope),
        ),
      children(node, context),
    ),

  box: (node, context) =>
    h(
      "div",
      {
        class: node.border ? "bordered" : "",
        "data-radius": node.radius,
        "data-background": node.background,
        style: { gap: pixels(node.gap), padding: pixels(node.padding) },
      },
      children(node, context),
    ),

  row: (node, context) =>
    h(
      "div",
      { class: node.wrap ? "wraps" : "", style: { gap: pixels(node.gap), "align-items": node.align } },
      children(node, context),
    ),

  grid: (node, context) =>
    h("div", { style: { gap: pixels(node.gap), "--columns": node.columns } }, children(node, context)),

  columns: (node, context) =>
    h(
      "div",
      { style: { gap: pixels(node.gap), "--columns": node.columns.length } },
      node.columns.map((column, index) => h("div", { class: "stack" }, children(column, context, `/columns/${index}`))),
    ),

  list: (node, context) =>
    h(
      "div",
      { style: { gap: pixels(node.gap) } },
      node.items.map((_, index) => context.drawChild(node.template, "/template", { list: node, index })),
    ),

  tabs: drawTabs,
};
