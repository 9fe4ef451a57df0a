// Containers. As in the host, `gap` and `padding` are plain pixels and default to none.

import { h } from "../dom.js";
import { optionalLine, richText } from "./text.js";

/** @import { CardNode, LayoutKind } from "../program.js" */
/** @import { Context, Drawer, Drawers } from "./context.js" */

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

  tabs,
};

/** @type {Drawer<"tabs">} */
function tabs(node, context) {
  const { id, session } = context;
  const count = node.tabs.length;
  const active = Math.min(session.shown(id) ?? 0, count - 1);

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const next = { ArrowLeft: active + count - 1, ArrowRight: active + 1, Home: 0, End: count - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    session.show(id, next % count);
    document.getElementById(`${id}/tab${next % count}`)?.focus();
  };

  const buttons = node.tabs.map((tab, index) =>
    h(
      "button",
      {
        role: "tab",
        id: `${id}/tab${index}`,
        "aria-controls": `${id}/panel${index}`,
        "aria-selected": String(index === active),
        tabindex: index === active ? 0 : -1,
        "data-pointer": `${context.pointer}/tabs/${index}`,
        onclick: () => session.show(id, index),
      },
      richText(tab.label, context.scope),
    ),
  );
  const panels = node.tabs.map((tab, index) =>
    h(
      "div",
      {
        class: "stack",
        role: "tabpanel",
        id: `${id}/panel${index}`,
        "aria-labelledby": `${id}/tab${index}`,
        hidden: index !== active,
      },
      children(tab, context, `/tabs/${index}`),
    ),
  );
  return h("div", {}, h("div", { role: "tablist", onkeydown }, buttons), panels);
}
