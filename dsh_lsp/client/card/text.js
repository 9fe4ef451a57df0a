import { h } from "../dom.js";
import { parseMarkup } from "./markup.js";

/** @import { Drawing } from "../dom.js" */
/** @import { RichText } from "../view.js" */
/** @import { Span } from "./markup.js" */

export const NEW_TAB = { target: "_blank", rel: "noopener noreferrer" };

const FIRST_PRIVATE_CHARACTER = 0xe000;

/**
 * Draws the author's markup. A result is never read as markup. In the host's programs markup cannot span one either.
 * @type {(text: RichText, card: { isPlain: boolean }) => (Drawing | string)[]}
 */
export function richText(text, { isPlain }) {
  if (typeof text === "string") text = [text];
  const written = text.filter((_, index) => index % 2 === 0);
  if (!written.some((run) => /[*`[]/.test(run))) return [text.join("")];
  if (isPlain) return text.flatMap((run, index) => (index % 2 ? run : drawSpans(parseMarkup(run), (same) => same)));

  const hole = unusedCharacter(written.join(""));
  const results = text.filter((_, index) => index % 2 === 1).values();
  const fill = (/** @type {string} */ run) => run.replaceAll(hole, () => results.next().value ?? "");
  return drawSpans(parseMarkup(written.join(hole), hole), fill);
}

/**
 * An element holding a text that the author may have left out.
 * @type {(className: string, text: RichText | undefined, card: { isPlain: boolean }) => Drawing | undefined}
 */
export function optionalLine(className, text, card) {
  return text === undefined ? undefined : h("span", { class: `line ${className}` }, richText(text, card));
}

/** @param {string} text */
function unusedCharacter(text) {
  const used = new Set(text);
  let code = FIRST_PRIVATE_CHARACTER;
  while (used.has(String.fromCodePoint(code))) code += 1;
  return String.fromCodePoint(code);
}

/** @type {(spans: Span[], fill: (run: string) => string) => (Drawing | string)[]} */
function drawSpans(spans, fill) {
  return spans.map((span) => {
    if (typeof span === "string") return fill(span);
    if (span.kind === "code") return h("code", {}, fill(span.text));
    if (span.kind === "link") return h("a", { href: span.href, ...NEW_TAB }, drawSpans(span.children, fill));
    return h(span.kind, {}, drawSpans(span.children, fill));
  });
}
