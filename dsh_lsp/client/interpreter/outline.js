// What a program holds whatever its state: its nodes, hidden or not.

/** @import { Template } from "./interpreter.js" */

/**
 * These templates of nodes and all below them, depth first. What a loop repeats is given once.
 * @type {(templates: unknown) => Template[]}
 */
export function allNodes(templates) {
  return members(templates).flatMap((node) => [node, ...allNodes(childrenOf(node))]);
}

/** @type {(node: Template) => boolean} */
export const isControl = (node) => typeof node.id === "string" && node.kind !== "list";

/**
 * The controls that have one value for the whole card, by id.
 * @type {(nodes: Template[]) => Map<string, any>}
 */
export function controlsOutsideLists(nodes) {
  const inLists = new Set(nodes.filter(({ kind }) => kind === "list").flatMap((list) => allNodes([list.template])));
  return new Map(nodes.filter((node) => isControl(node) && !inLists.has(node)).map((node) => [node.id, node]));
}

/** @type {(list: Template) => any[]} */
export const controlsOfRow = (list) => allNodes([list.template]).filter(isControl);

/** @type {(node: Template) => unknown} */
function childrenOf(node) {
  if (node.kind === "list") return [node.template];
  if (node.kind === "tabs") return members(node.tabs).flatMap((tab) => tab.children);
  if (node.kind === "columns") return members(node.columns).flatMap((column) => column.children);
  return node.children;
}

/** @type {(array: unknown) => Template[]} */
export function members(array) {
  if (!Array.isArray(array)) return [];
  return array.filter(Boolean).flatMap((member) => (member.$ === "for" ? members([member.each]) : [member]));
}
