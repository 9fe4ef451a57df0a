// Reads DSH's records of tool calls.

/** @import { Call, CardCall } from "./types.d.ts" */

export const TOOL_NAMES = ["render_ui", "ask_with_ui"];

const LONGEST_TITLE = 80;
const TITLE = /"title"\s*:\s*"((?:[^"\\]|\\u[\da-f]{4}|\\[^u])*)/i;
const NODE = /"kind"\s*:/g;

/**
 * The calls of a turn whose cards are to be drawn: all that succeeded, but for drafts that a later one corrects.
 * @param {readonly Call[]} calls
 * @returns {CardCall[]}
 */
export function cardsAmong(calls) {
  const cards = calls.flatMap(withSubCalls).filter(isCard);
  return cards.filter((card, index) => !cards.slice(index + 1).some((later) => corrects(later, card)));
}

/**
 * Another plugin's tool of the same name stores a meta of another shape, or none.
 * @param {Call} call
 * @returns {call is CardCall}
 */
export function isCard(call) {
  const { name, isError, meta } = call;
  if (!TOOL_NAMES.includes(name) || isError || typeof meta !== "object" || meta === null) return false;
  return "dshLsp" in meta || ("v" in meta && "kind" in meta && (meta.kind === "deliver" || meta.kind === "ask"));
}

/**
 * The title and the number of nodes that the model has written so far. An expression shows as an ellipsis.
 * @param {Call} call
 */
export function progressOf({ args }) {
  const text = args.text("source") ?? (args.object ? JSON.stringify(args.object) : args.chunks.join(""));
  const title = args.text("card") ?? unescaped(TITLE.exec(text)?.[1] ?? "");
  return { title: withoutExpressions(title).slice(0, LONGEST_TITLE), nodes: text.match(NODE)?.length ?? 0 };
}

/**
 * In `ptc` mode the model's code makes the calls.
 * @param {Call} call
 * @returns {Call[]}
 */
function withSubCalls(call) {
  return [call, ...(call.subCalls ?? []).flatMap(withSubCalls)];
}

/**
 * The card plugin does not say what a card corrects, so among its cards the title decides.
 * @param {CardCall} later
 * @param {CardCall} card
 */
function corrects(later, card) {
  if (later.meta.dshLsp) return later.meta.dshLsp.replaces === card.callId;
  return !card.meta.dshLsp && later.name === card.name && later.meta.title === card.meta.title;
}

/** @param {string} inside What stands between the quotes of a JSON string. */
function unescaped(inside) {
  try {
    return String(JSON.parse(`"${inside}"`));
  } catch {
    return "";
  }
}

/**
 * Braces nest, and may be unfinished, so all that follows the first one is left out.
 * @param {string} title
 */
function withoutExpressions(title) {
  return title.replace(/(\{|<=).*/s, "…");
}
