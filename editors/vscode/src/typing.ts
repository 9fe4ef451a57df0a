// Typing over one of our snippets in Markdown or JSON.
//
// There VS Code wraps a selected placeholder in `{}`, `[]` or quotes instead of replacing it, and doubles a closing
// quote that is typed. Cards turn both off in their default settings, but the settings of other languages are not ours
// to change. So on the lines of a snippet that was just accepted, the surplus characters are taken out again.

import {
  commands,
  type CompletionItem,
  Disposable,
  Range,
  SnippetString,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextDocumentContentChangeEvent as Change,
  window,
  workspace,
} from "vscode";

const ACCEPTED = "dsh.snippetAccepted";

interface Snippet {
  text: string;
  firstLine: number;
  lastLine: number;
}

/** Offsets into the document. */
interface Surplus {
  start: number;
  end: number;
}

/** Has the item report to `mendTyping` when it is accepted. */
export function watchSnippet(item: CompletionItem, line: number): void {
  if (!(item.insertText instanceof SnippetString)) return;
  item.command ??= { title: "", command: ACCEPTED, arguments: [item.insertText.value, line] };
}

export function mendTyping(): Disposable {
  let watched: TextDocument | undefined;
  let snippet: Snippet | undefined;
  /** They outlast the snippet: over a slow connection, the user may be lines away before an edit gets through. */
  let surpluses: Surplus[] = [];

  function changed({ document, contentChanges: changes, reason }: TextDocumentChangeEvent): void {
    const editor = window.activeTextEditor;
    if (document !== watched || !changes[0]) return;
    const isUndoOrRedo = reason !== undefined;
    if (editor?.document !== document || isUndoOrRedo) {
      watched = undefined;
      return;
    }
    const { line } = changes[0].range.start;
    if (snippet && (line < snippet.firstLine || line > snippet.lastLine)) snippet = undefined;

    surpluses = surpluses.map((each) => changes.reduce(moved, each)).filter(({ start, end }) => start < end);
    const found = snippet && surplusOf(document, snippet, changes, surpluses);
    if (found && !surpluses.some(({ start, end }) => start < found.end && found.start < end)) surpluses.push(found);

    // VS Code refuses the edit if another key came first. That key's change then brings us here again.
    const ranges = surpluses.map(({ start, end }) => new Range(document.positionAt(start), document.positionAt(end)));
    const inSameUndoStep = { undoStopBefore: false, undoStopAfter: false };
    if (ranges.length) void editor.edit((edit) => ranges.forEach((range) => edit.delete(range)), inSameUndoStep);
  }

  return Disposable.from(
    workspace.onDidChangeTextDocument(changed),
    commands.registerCommand(ACCEPTED, (text: string, firstLine: number) => {
      const document = window.activeTextEditor?.document;
      if (document !== watched) surpluses = [];
      watched = document;
      snippet = { text, firstLine, lastLine: firstLine + text.split("\n").length - 1 };
    }),
  );
}

/** The changes of one keystroke come last first. `earlier` is what has not been taken out yet. */
function surplusOf(
  document: TextDocument,
  { text }: Snippet,
  changes: readonly Change[],
  earlier: Surplus[],
): Surplus | undefined {
  const [last, first] = changes;
  if (!last || changes.length > 2 || changes.some((each) => each.rangeLength || each.text.length !== 1)) return;
  const line = document.lineAt(last.range.start.line).text;
  const column = last.range.start.character;
  if (first) {
    const wrapped = line.slice(first.range.start.character + 1, column + 1);
    const isPlaceholder = text.includes(`:${wrapped.replace(/[$}\\]/g, "\\$&")}}`);
    return isPlaceholder ? { start: first.rangeOffset + 1, end: last.rangeOffset + 2 } : undefined;
  }
  const next = earlier.find(({ start }) => start === last.rangeOffset + 1)?.end ?? last.rangeOffset + 1;
  const isBeforeQuote = line[column + next - last.rangeOffset] === '"';
  const doublesQuote = last.text === '"' && isBeforeQuote && endsInsideString(line.slice(0, column));
  return doublesQuote ? { start: next, end: next + 1 } : undefined;
}

/** And not just after a backslash, where a quote would be part of the string. */
function endsInsideString(text: string): boolean {
  const unescaped = text.replace(/\\./g, "");
  return unescaped.split('"').length % 2 === 0 && !unescaped.endsWith("\\");
}

/** What is left of the surplus after a change, and where. */
function moved({ start, end }: Surplus, { rangeOffset, rangeLength, text }: Change): Surplus {
  if (rangeOffset >= end) return { start, end };
  const growth = text.length - rangeLength;
  const newStart = rangeOffset > start ? start : Math.max(start, rangeOffset + rangeLength) + growth;
  return { start: newStart, end: end + growth };
}
