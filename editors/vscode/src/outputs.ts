// What a card becomes, its program or its expanded form, as a read-only document that follows the unsaved text.

import {
  commands,
  Disposable,
  EventEmitter,
  type FileRenameEvent,
  languages,
  type Tab,
  TabInputText,
  type TextDocument,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import { type Diagnostic, DiagnosticSeverity } from "vscode-languageclient/node";

import { reasonOf } from "./messages";
import { afterRenaming } from "./renames";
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
    workspace.onDidRenameFiles(followRenames),
    server.onStarted(() => refresh(() => true)),
  );
}

export async function showOutput(server: Server, card: Card, output: Output): Promise<void> {
  const payload = (await server.payloadNumber(card)) || 1;
  const document = await openOutput({ source: card.source, payload }, output);
  await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}

async function openOutput({ source, payload }: Card, output: Output): Promise<TextDocument> {
  const suffix = payload === 1 ? `.${output}.json` : `.${payload}.${output}.json`;
  const path = source.path.replace(/(\.dshx?)?\.json$|$/i, suffix);
  const query = JSON.stringify({ source: source.toString(), payload });
  const document = await workspace.openTextDocument(Uri.from({ scheme: SCHEME, path, query }));
  return languages.setTextDocumentLanguage(document, "jsonc");
}

/** An output's address names its card, so its tab is replaced by one for the card's new name. */
async function followRenames({ files }: FileRenameEvent): Promise<void> {
  const tabs = () => window.tabGroups.all.flatMap((group) => group.tabs);
  const uriOf = ({ input }: Tab) => (input instanceof TabInputText ? input.uri : undefined);
  for (const tab of tabs()) {
    const old = uriOf(tab);
    const card = old && cardOfOutput(old);
    const source = card && afterRenaming(card.source, files);
    if (!source) continue;
    const place = { viewColumn: tab.group.viewColumn, background: !tab.isActive };
    const { uri } = await openOutput({ ...card, source }, outputOf(old));
    await commands.executeCommand("vscode.open", uri, { ...place, preserveFocus: true, preview: false });
    // Opening one tab can make the objects of the others invalid, so the old one is looked up again.
    const outdated = tabs().filter((each) => String(uriOf(each)) === String(old));
    await window.tabGroups.close(outdated, true);
  }
}

/** The card that one of these documents is made from. Any other document gives nothing. */
export function cardOfOutput(uri: Uri): Card | undefined {
  if (uri.scheme !== SCHEME) return undefined;
  const { source, payload } = JSON.parse(uri.query) as { source: string; payload: number };
  return { source: Uri.parse(source), payload };
}

function outputOf(uri: Uri): Output {
  return uri.path.endsWith(".spec.json") ? "spec" : "program";
}

async function outputText(server: Server, uri: Uri): Promise<string> {
  const card = cardOfOutput(uri) as Card;
  if (outputOf(uri) === "spec") {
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
