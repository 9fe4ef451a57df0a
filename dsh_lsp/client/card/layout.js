// Containers. `gap` and `padding` are pixels. Without them, the styles give the host's cards none and ours some.

import { h } from "../dom.js";
import { drawList } from "./list.js";
import { drawTabs } from "./tabs.js";
import { optionalLine, richText } from "./text.js";

/** @import { LayoutKind, NodeOf } from "../view.js" */
/** @import { Context, Drawers } from "./context.js" */

/** @param {number | undefined} length */
const pixels = (length) => (length === undefined ? undefined : `${length}px`);

// The language allows 8 pixels at most, which is too little inside a frame.
const ROOM_IN_FRAME = 8;

/** @type {(box: NodeOf<"box">, context: Context) => number | undefined} */
function paddingOf({ padding, border, background }, { isPlain }) {
  const isFramed = !isPlain && (border || background) && padding !== 0;
  return isFramed ? ROOM_IN_FRAME + (padding ?? 3) : padding;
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
          node.title && h("h3", {}, richText(node.title, context)),
          optionalLine("muted", node.description, context),
        ),
      context.drawChildren(node.children),
    ),

  box: (node, context) =>
    h(
      "div",
      {
        class: node.border && "bordered",
        "data-radius": node.radius,
        "data-background": node.background,
        style: { gap: pixels(node.gap), padding: pixels(paddingOf(node, context)) },
      },
      context.drawChildren(node.children),
    ),

  row: (node, context) =>
    h(
      "div",
      { class: node.wrap && "wraps", style: { gap: pixels(node.gap), "align-items": node.align } },
      context.drawChildren(node.children),
    ),

  grid: ({ columns = 2, gap, children }, context) =>
    h(
      "div",
      { "data-columns": columns, style: { gap: pixels(gap), "--columns": columns } },
      context.drawChildren(children),
    ),

  columns: ({ columns, gap }, context) =>
    h(
      "div",
      { "data-columns": columns.length, style: { gap: pixels(gap), "--columns": columns.length } },
      columns.map(({ children }, index) =>
        h("div", { class: "stack" }, context.drawChildren(children, { id: `${context.id}/column${index}` })),
      ),
    ),

  list: drawList,
  tabs: drawTabs,
};
