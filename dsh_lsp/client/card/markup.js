// The host's inline markup. It resembles Markdown, but has its own rules and no escapes.

/**
 * @typedef {string
 *   | { kind: "code", text: string }
 *   | { kind: "strong" | "em", children: Span[] }
 *   | { kind: "link", href: string, children: Span[] }} Span
 * @typedef {(text: string, start: number, depth: number, hole?: string) => { span: Span, end: number } | null} Rule
 */

const MAX_DEPTH = 8;
const MAX_URL_LENGTH = 2048;

/** @type {Map<string, Rule>} By the character that starts the span. */
const RULES = new Map([
  ["`", code],
  ["*", (...place) => bold(...place) ?? italic(...place)],
  ["[", link],
]);

/**
 * `hole` is a character that stands for the result of an expression. A link's target cannot hold one, so that no card
 * can put what a reader types into an address.
 * @type {(text: string, hole?: string, depth?: number) => Span[]}
 */
export function parseMarkup(text, hole, depth = 0) {
  if (depth > MAX_DEPTH) return [text];
  /** @type {Span[]} */
  const spans = [];
  let plainStart = 0;
  for (let at = 0; at < text.length;) {
    const match = RULES.get(text[at])?.(text, at, depth, hole);
    if (match) {
      spans.push(text.slice(plainStart, at), match.span);
      at = plainStart = match.end;
    } else {
      at += 1;
    }
  }
  return [...spans, text.slice(plainStart)].filter((span) => span !== "");
}

/**
 * The non-empty text between an opener at `start` and the first closer after it.
 * @param {string} text
 * @param {number} start
 * @param {string} opener
 */
function enclosed(text, start, opener, closer = opener) {
  if (!text.startsWith(opener, start)) return null;
  const from = start + opener.length;
  const to = text.indexOf(closer, from);
  return to > from ? { content: text.slice(from, to), end: to + closer.length } : null;
}

/** @type {Rule} */
function code(text, start) {
  const found = enclosed(text, start, "`");
  return found && { span: { kind: "code", text: found.content }, end: found.end };
}

/** @type {Rule} */
function bold(text, start, depth, hole) {
  const found = enclosed(text, start, "**");
  return found && { span: { kind: "strong", children: parseMarkup(found.content, hole, depth + 1) }, end: found.end };
}

/** @type {Rule} */
function italic(text, start, depth, hole) {
  const found = enclosed(text, start, "*");
  if (!found || text[found.end] === "*" || found.content.startsWith(" ") || found.content.endsWith(" ")) return null;
  return { span: { kind: "em", children: parseMarkup(found.content, hole, depth + 1) }, end: found.end };
}

/** @type {Rule} */
function link(text, start, depth, hole) {
  const label = enclosed(text, start, "[", "]");
  const target = label && enclosed(text, label.end, "(", ")");
  if (!label || !target) return null;
  const href = target.content.trim();
  if (href.length > MAX_URL_LENGTH || !/^https?:\/\/\S+$/i.test(href)) return null;
  if (hole !== undefined && href.includes(hole)) return null;
  return { span: { kind: "link", href, children: parseMarkup(label.content, hole, depth + 1) }, end: target.end };
}
