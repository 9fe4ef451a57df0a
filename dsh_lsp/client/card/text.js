import { h } from "../dom.js";
import { evaluate } from "./evaluate.js";
import { parseMarkup } from "./markup.js";

/** @import { Drawing } from "../dom.js" */
/** @import { RichText } from "../program.js" */
/** @import { Scope } from "./evaluate.js" */
/** @import { Span } from "./markup.js" */

export const NEW_TAB = { target: "_blank", rel: "noopener noreferrer" };

/**
 * Text with its expressions filled in and its markup characters left as they are.
 * @type {(text: RichText | undefined, scope: Scope) => string}
 */
export function plainText(text, scope) {
  return text?.parts.map((part) => printPart(part, scope)).join("") ?? "";
}

/**
 * Each literal run is parsed alone, so markup never spans an expression and never comes from a value.
 * @type {(text: RichText, scope: Scope) => (Drawing | string)[]}
 */
export function richText(text, scope) {
  return text.parts.flatMap((part) => (part.k === "lit" ? parseMarkup(part.v).map(drawSpan) : printPart(part, scope)));
}

/**
 * An element holding a text that the author may have left out.
 * @type {(className: string, text: RichText | undefined, scope: Scope) => Drawing | undefined}
 */
export function optionalLine(className, text, scope) {
  return text && h("span", { class: `line ${className}` }, richText(text, scope));
}

/** @type {(part: RichText["parts"][number], scope: Scope) => string} */
function printPart(part, scope) {
  return part.k === "lit" ? part.v : String(evaluate(part.e, scope) ?? "");
}

/** @type {(span: Span) => Drawing | string} */
function drawSpan(span) {
  if (typeof span === "string") return span;
  if (span.kind === "code") return h("code", {}, span.text);
  if (span.kind === "link") return h("a", { href: span.href, ...NEW_TAB }, span.children.map(drawSpan));
  return h(span.kind, {}, span.children.map(drawSpan));
}
