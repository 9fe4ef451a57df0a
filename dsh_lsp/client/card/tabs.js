// Tabs. The open one stays open while the author adds, moves and renames tabs or the nodes around them.

import { h } from "../dom.js";
import { plainText } from "../form/submission.js";
import { ORIGIN } from "../interpreter/origin.js";
import { allNodes, members } from "../interpreter/outline.js";
import { richText } from "./text.js";

/** @import { Identify } from "../form/form.js" */
/** @import { Template } from "../interpreter/interpreter.js" */
/** @import { Drawer } from "./context.js" */

/**
 * A key for the template of each `tabs` node in a program.
 * @type {(program: Template, identify: Identify) => Map<object, number>}
 */
export function tabGroupsOf(program, identify) {
  const groups = allNodes(program.nodes).filter(({ kind }) => kind === "tabs");
  const labels = groups.map(({ tabs }) => members(tabs).map(({ label }) => JSON.stringify(label)));
  const keys = identify(
    "tabs",
    labels.map((each) => ({ whole: each.join(), name: each[0] })),
  );
  return new Map(groups.map((group, index) => [group, keys[index]]));
}

/** @type {Drawer<"tabs">} */
export function drawTabs(node, context) {
  const { id, row, session } = context;
  const count = node.tabs.length;
  const labels = node.tabs.map(({ label }) => plainText(label));
  const name = `tabs ${context.tabGroups.get(node[ORIGIN].template)}${context.round}`;
  const keys = context.identify(
    name,
    labels.map((label) => ({ whole: label, name: label })),
  );
  const group = row ? `${name} in row ${row.key}` : name;
  const active = Math.max(keys.indexOf(/** @type {number} */ (session.tabs.get(group))), 0);
  /** @type {(index: number, focus?: string) => void} */
  const open = (index, focus) => context.change(() => session.tabs.set(group, keys[index]), focus);

  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    const next = { ArrowLeft: active + count - 1, ArrowRight: active + 1, Home: 0, End: count - 1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    open(next % count, `${id}/tab${next % count}`);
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
        "data-pointer": tab.at,
        onclick: () => open(index),
      },
      richText(tab.label, context),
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
      context.drawChildren(tab.children, {
        id: `${id}/panel${index}`,
        tabs: [...context.tabs, { label: labels[index], open: () => open(index) }],
      }),
    ),
  );
  return h("div", {}, h("div", { role: "tablist", onkeydown }, buttons), panels);
}
