// A call's row among the steps of a turn: the title and progress while the model writes, and then what it was told.

import { isCard, progressOf } from "./calls.js";
import { WORDS } from "./words.js";

/** @import { Page, RowProps } from "./types.d.ts" */

const PROGRESS_INTERVAL_MS = 200;
const ROW = { color: "var(--dsw-alias-label-tertiary)", fontSize: 14, lineHeight: "24px", overflowWrap: "anywhere" };
const RESULT = { whiteSpace: "pre-wrap", fontSize: 13, lineHeight: "20px", padding: "4px 0 4px 16px" };

/** @param {Page} page */
export function callRow({ react, useLanguage }) {
  const { createElement, useEffect, useReducer } = react;

  return function CallRow(/** @type {RowProps} */ { phase, block }) {
    const words = WORDS[useLanguage()];
    // DSH redraws a row as a string argument grows, but not as an object such as `spec` does.
    const [, redraw] = useReducer((/** @type {number} */ count) => count + 1, 0);
    useEffect(() => {
      const timer = phase === "preparing" ? setInterval(redraw, PROGRESS_INTERVAL_MS) : undefined;
      return () => clearInterval(timer);
    }, [phase]);

    const { title, nodes } = progressOf(block);
    const attributes = { style: ROW, "data-dsh-lsp-row": phase };
    if (phase !== "result") return createElement("div", attributes, joined(words.writing, title, words.parts(nodes)));
    const summary = block.isError
      ? joined(words.notDrawn, title)
      : joined(words.card, isCard(block) ? String(block.meta.title ?? "") : title);
    const result = (block.content ?? []).map(({ text }) => text ?? "").join("");
    return createElement(
      "details",
      attributes,
      createElement("summary", { style: { cursor: "pointer" } }, summary),
      createElement("div", { style: RESULT }, result),
    );
  };
}

/** @param {string[]} parts */
function joined(...parts) {
  return parts.filter(Boolean).join(" · ");
}
