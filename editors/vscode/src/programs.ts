// A card's program as a read-only document beside it, which follows the unsaved text.

import { Disposable, EventEmitter, languages, Uri, ViewColumn, window, workspace } from "vscode";
import { DiagnosticSeverity } from "vscode-languageclient/node";

import { reasonOf } from "./messages";
import type { Compiled, Server } from "./server";

const SCHEME = "dsh-program";

export function providePrograms(server: Server): Disposable {
  const changed = new EventEmitter<Uri>();
  return Disposable.from(
    changed,
    workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: ({ query }) =>
        server.compile(Uri.parse(query), { write: false }).then(programText, (error) => comments([reasonOf(error)])),
    }),
    // Findings arrive after each edit and each change of settings, which is just when a program can change.
    languages.onDidChangeDiagnostics(({ uris }) => uris.forEach((source) => changed.fire(programUri(source)))),
  );
}

export async function showProgram(source: Uri): Promise<void> {
  const document = await workspace.openTextDocument(programUri(source));
  await languages.setTextDocumentLanguage(document, "jsonc");
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}

function programUri(source: Uri): Uri {
  const path = source.path.replace(/(\.dsh)?\.json$|$/i, ".program.json");
  return Uri.from({ scheme: SCHEME, path, query: source.toString() });
}

function programText({ program, diagnostics }: Compiled): string {
  if (program) return `${JSON.stringify(program, null, 2)}\n`;
  const errors = diagnostics
    .filter(({ severity }) => severity === DiagnosticSeverity.Error)
    .map(({ range, message }) => `Line ${range.start.line + 1}: ${message}`);
  return comments(errors.length ? ["There is no program until the errors are fixed.", ...errors] : ["No card here."]);
}

function comments(paragraphs: string[]): string {
  return `${paragraphs.join("\n\n").replace(/^/gm, "// ")}\n`;
}
