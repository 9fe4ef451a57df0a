// Typing into one of our snippets.
//
// VS Code doubles a closing quote or bracket that is typed at the end of a placeholder. In Markdown and JSON, whose
// settings are not ours to change, it also wraps a selected placeholder in `{}`, `$$` or quotes instead of replacing
// it. Both are mended here. Only characters that the snippet or the wrapping put in are removed, never the user's own.

import {
  type CompletionItem,
  CompletionItemKind,
  type Disposable,
  Range,
  SnippetString,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextDocumentContentChangeEvent as Change,
  window,
  workspace,
} from "vscode";

/** In the protocol's snippet syntax: a numbered placeholder, or else one character, which may be escaped. */
const PIECE = /\$\{(\d+):((?:\\.|[^\\}])*)\}|\\?(.)/gs;

/**
 * - `sample`: in a placeholder, and meant to be typed over.
 * - `quote`: the quote that closes a placeholder.
 * - `frame`: any other character of the snippet.
 * - `surplus`: to be removed.
 */
type Role = "sample" | "quote" | "frame" | "surplus";

interface Mark {
  offset: number;
  role: Role;
}

/** The snippets that were offered last. Each is its text without white space, since VS Code indents it anew. */
let offered = new Map<string, Role[]>();

/** Takes note of the snippets on offer, so that `mendTyping` knows one when it is inserted. */
export function prepareSnippets(items: CompletionItem[]): void {
  offered = new Map();
  for (const { insertText, kind } of items) {
    if (!(insertText instanceof SnippetString)) continue;
    // VS Code pairs no bracket that is typed over a selection. Signature help names the arguments anyway.
    if (kind === CompletionItemKind.Function) insertText.value = withoutSamples(insertText.value);
    offered.set(...textAndRoles(insertText.value));
  }
}

function withoutSamples(snippet: string): string {
  return snippet.replace(PIECE, (piece, number?: string) => (number ? `\${${number}:}` : piece));
}

function textAndRoles(snippet: string): [string, Role[]] {
  const characters: [string, Role][] = [];
  let followsPlaceholder = false;
  for (const [, number, sample = "", character = ""] of snippet.matchAll(PIECE)) {
    if (number) for (const each of sample.replace(/\\(.)/g, "$1").split("")) characters.push([each, "sample"]);
    else characters.push([character, followsPlaceholder && `"'`.includes(character) ? "quote" : "frame"]);
    followsPlaceholder = Boolean(number);
  }
  const visible = characters.filter(([character]) => character.trim());
  return [visible.map(([character]) => character).join(""), visible.map(([, role]) => role)];
}

export function mendTyping(): Disposable {
  let watched: TextDocument | undefined;
  let marks: Mark[] = [];

  return workspace.onDidChangeTextDocument(({ document, contentChanges: changes, reason }: TextDocumentChangeEvent) => {
    const editor = window.activeTextEditor;
    const isTyping = editor?.document === document && reason === undefined; // Only an undo or a redo has a reason.
    if (!changes.length || (!isTyping && document !== watched)) return;
    if (!isTyping || document !== watched) marks = [];
    watched = document;
    if (!isTyping) return;

    // After an edit elsewhere, the user has moved on, and what is left of the snippet is their own text.
    if (!changes.some((change) => isAmong(change, marks))) marks = marks.filter(({ role }) => role === "surplus");
    marks = changes.reduce(moved, marks);
    const [last, first, third] = changes; // The changes of one keystroke come last first.
    if (last && !third && isOneKey(last)) {
      if (!first) markDoubledCloser(document, last, marks);
      else if (isOneKey(first)) markWrappedSample(document, first, last, marks);
    } else if (last && !first) {
      marks.push(...marksOfSnippet(last));
    }

    // VS Code refuses the edit if another key came first. That key's change then brings us here again.
    const surplus = marks.filter(({ role }) => role === "surplus").map(({ offset }) => rangeOf(document, offset, 1));
    const inSameUndoStep = { undoStopBefore: false, undoStopAfter: false };
    if (surplus.length) void editor.edit((edit) => surplus.forEach((range) => edit.delete(range)), inSameUndoStep);
  });
}

function isOneKey({ text, rangeLength }: Change): boolean {
  return text.length === 1 && rangeLength === 0;
}

function isAmong({ rangeOffset }: Change, marks: Mark[]): boolean {
  return marks.some(({ offset }) => offset <= rangeOffset) && marks.some(({ offset }) => offset >= rangeOffset);
}

function rangeOf(document: TextDocument, offset: number, length: number): Range {
  return new Range(document.positionAt(offset), document.positionAt(offset + length));
}

/** The marks after a change. Those of the characters that it replaced are gone. */
function moved(marks: Mark[], { rangeOffset, rangeLength, text }: Change): Mark[] {
  return marks
    .filter(({ offset }) => offset < rangeOffset || offset >= rangeOffset + rangeLength)
    .map((mark) => (mark.offset < rangeOffset ? mark : { ...mark, offset: mark.offset + text.length - rangeLength }));
}

/** None, unless the change inserts one of the snippets on offer. */
function marksOfSnippet({ text, rangeOffset }: Change): Mark[] {
  const roles = offered.get(text.replace(/\s/g, ""));
  if (!roles) return [];
  return [...text.matchAll(/\S/g)].flatMap(({ index }, nth) => {
    const role = roles[nth];
    return role ? [{ offset: rangeOffset + index, role }] : [];
  });
}

/** If the user has typed the closing quote or bracket that the snippet has next, the snippet's own goes. */
function markDoubledCloser(document: TextDocument, { text, range, rangeOffset }: Change, marks: Mark[]): void {
  const markAt = (offset: number) => marks.find((mark) => mark.offset === offset);
  let next = rangeOffset + 1;
  while (markAt(next)?.role === "surplus") next++; // An earlier removal may still be on its way.
  const mark = markAt(next);
  if (!mark || document.getText(rangeOf(document, next, 1)) !== text) return;

  const before = document.lineAt(range.start.line).text.slice(0, range.start.character);
  const closesString = mark.role === "quote" && !before.replaceAll("\\\\", "").endsWith("\\");
  const closesCall = text === ")" && markAt(rangeOffset - before.length + openBracketIn(before))?.role === "frame";
  if (closesString || (closesCall && mark.role === "frame")) mark.role = "surplus";
}

/** The index of the last `(` that is still open at the end of the text, or NaN. */
function openBracketIn(text: string): number {
  const open: number[] = [];
  for (const { 0: bracket, index } of text.matchAll(/[()]/g)) {
    if (bracket === "(") open.push(index);
    else open.pop();
  }
  return open.at(-1) ?? NaN;
}

/** The sample goes, and so does the closing half of the pair. The opening half is what the user typed. */
function markWrappedSample(document: TextDocument, opening: Change, closing: Change, marks: Mark[]): void {
  const start = opening.rangeOffset + 1;
  const wrapped = document.getText(rangeOf(document, start, closing.rangeOffset - opening.rangeOffset));
  const end = start + wrapped.length;
  // Over a slow connection, the next key may wrap a sample again before it has been removed.
  const within = marks.filter(({ offset }) => start <= offset && offset < end);
  const samples = within.filter(({ role }) => role === "sample" || role === "surplus");
  const isSample = (index: number) => samples.some(({ offset }) => offset === start + index);
  if (!samples.length || ![...wrapped.matchAll(/\S/g)].every(({ index }) => isSample(index))) return;
  for (const mark of samples) marks.splice(marks.indexOf(mark), 1);
  for (let offset = start; offset <= end; offset++) marks.push({ offset, role: "surplus" });
}
