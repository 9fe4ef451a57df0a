// What a card becomes, its program or its expanded form, as a read-only document that follows the unsaved text.

import { Disposable, EventEmitter, languages, Uri, ViewColumn, window, workspace } from "vscode";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageclient/node";

import { reasonOf } from "./messages";
import type { Card, Server } from "./server";

const SCHEME = "dsh-program";

/** Also the middle of the document's name, as in the files that the command line writes: `a.program.json`. */
type Output = "program" | "spec";

export function provideOutputs(server: Server): Disposable {
  const changed = new EventEmitter<Uri>();
  const files = workspace.createFileSystemWatcher("**/*.{json,jsonl,md,mdx}");

  function refresh(isAffected: (source: Uri) => boolean): void {
    for (const { uri } of workspace.textDocuments) {
      const card = cardOfOutput(uri);
      if (card && isAffected(card.source)) changed.fire(uri);
    }
  }

  return Disposable.from(
    changed,
    files,
    files.onDidChange((file) => refresh((source) => String(source) === String(file))),
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: (uri) => outputText(server, uri).catch((error) => comments([reasonOf(error)])),
    }),
    // Findings arrive after each edit and each change of settings, which is just when an output can change.
    languages.onDidChangeDiagnostics(({ uris }) => refresh((source) => uris.map(String).includes(String(source)))),
    server.onStarted(() => refresh(() => true)),
  );
}

export async function showOutput(server: Server, card: Card, output: Output): Promise<void> {
  const payload = (await server.payloadNumber(card)) ?? 1;
  const suffix = payload === 1 ? `.${output}.json` : `.${payload}.${output}.json`;
  const path = card.source.path.replace(/(\.dshx?)?\.json$|$/i, suffix);
  const query = JSON.stringify({ source: card.source.toString(), payload });
  const document = await workspace.openTextDocument(Uri.from({ scheme: SCHEME, path, query }));
  await languages.setTextDocumentLanguage(document, "jsonc");
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}

/** The card that one of these documents is made from. Any other document gives nothing. */
export function cardOfOutput(uri: Uri): Card | undefined {
  if (uri.scheme !== SCHEME) return undefined;
  // A tab that an earlier version of the extension left open has the bare URI as its query.
  if (!uri.query.startsWith("{")) return { source: Uri.parse(uri.query) };
  const { source, payload } = JSON.parse(uri.query) as { source: string; payload: number };
  return { source: Uri.parse(source), payload };
}

async function outputText(server: Server, uri: Uri): Promise<string> {
  const card = cardOfOutput(uri) as Card;
  if (uri.path.endsWith(".spec.json")) {
    const { text, diagnostics } = await server.expand(card);
    return text ?? explanation("There is no expanded card until the errors are fixed.", diagnostics);
  }
  const { program, diagnostics } = await server.compile(card, { write: false });
  if (program) return `${JSON.stringify(program, null, 2)}\n`;
  return explanation("There is no program until the errors are fixed.", diagnostics);
}

function explanation(heading: string, diagnostics: Diagnostic[]): string {
  const errors = diagnostics
    .filter(({ severity }) => severity === DiagnosticSeverity.Error)
    .map(({ range, message }) => `Line ${range.start.line + 1}: ${message}`);
  return comments(errors.length ? [heading, ...errors] : ["No card here."]);
}

function comments(paragraphs: string[]): string {
  return `${paragraphs.join("\n\n").replace(/^/gm, "// ")}\n`;
}
