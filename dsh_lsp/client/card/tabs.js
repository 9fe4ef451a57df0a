// Tabs. The open one stays open while the author adds, moves and renames tabs or the nodes around them.

import { h } from "../dom.js";
import { childrenOf } from "./form.js";
import { richText } from "./text.js";
import { traitsOfRows } from "./values.js";

/** @import { CardNode, NodeOf } from "../program.js" */
/** @import { Session } from "../session.js" */
/** @import { Drawer } from "./context.js" */
/** @import { Row } from "./form.js" */

export class OpenTabs {
  /** @type {Map<CardNode, number>} */
  #ids;
  #session;

  /**
   * @param {CardNode[]} nodes
   * @param {Session} session
   */
  constructor(nodes, session) {
    const all = nodes.flatMap(tabsNodesIn);
    const traits = all.map((node) => ({ whole: labelsOf(node).join(), name: labelsOf(node)[0] }));
    const ids = session.identities.of("tabs", traits);
    this.#ids = new Map(all.map((node, index) => [node, ids[index]]));
    this.#session = session;
  }

  /** @type {(node: NodeOf<"tabs">, row: Row | null) => { active: number, open: (index: number) => void }} */
  of(node, row) {
    const name = `tabs ${this.#ids.get(node)}`;
    const traits = labelsOf(node).map((label) => ({ whole: label, name: label }));
    const ids = this.#session.identities.of(name, traits);
    const rowIds = row && this.#session.identities.of(`rows of ${name}`, traitsOfRows(row.list));
    const group = rowIds ? `${name} in row ${rowIds[row.index]}` : name;
    return { active: this.#session.opened(group, ids), open: (index) => this.#session.open(group, ids[index]) };
  }
}

/** @param {NodeOf<"tabs">} node */
const labelsOf = (node) => node.tabs.map(({ label }) => JSON.stringify(label));

/** @type {(node: CardNode) => NodeOf<"tabs">[]} */
function tabsNodesIn(node) {
  const below = childrenOf(node).flatMap(tabsNodesIn);
  return node.kind === "tabs" ? [node, ...below] : below;
}

/** @type {Drawer<"tabs">} */
export function drawTabs(node, context) {
  const { id } = context;
  const count = node.tabs.length;
  const { active, open } = context.openTabs.of(node, context.row);

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const next = { ArrowLeft: active + count - 1, ArrowRight: active + 1, Home: 0, End: count - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    open(next % count);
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
        onclick: () => open(index),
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
      tab.children.map((child, at) => context.drawChild(child, `/tabs/${index}/children/${at}`)),
    ),
  );
  return h("div", {}, h("div", { role: "tablist", onkeydown }, buttons), panels);
}
