// The entry point: ties the commands and VS Code's events to the server.

import { commands, type ExtensionContext, Uri, window, workspace } from "vscode";

import { tellFailure } from "./messages";
import { cardOfOutput, provideOutputs, showOutput } from "./outputs";
import { cardAtCursor, Preview } from "./preview";
import { type Card, Server } from "./server";
import { SECTION } from "./settings";
import { noteStalePrograms } from "./stale";
import { mendTyping } from "./typing";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  server = new Server(context);
  wire(context, server);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

function wire({ subscriptions }: ExtensionContext, server: Server): void {
  const preview = new Preview(server);
  const restart = () => server.restart();

  function cardCommand(id: string, run: (card: Card) => Promise<unknown>) {
    return commands.registerCommand(id, async (document: unknown, options?: { payload?: number }) => {
      const card = cardMeant(document, options?.payload) ?? preview.activeCard;
      if (card) await run(card).catch(tellFailure);
    });
  }

  subscriptions.push(
    preview,
    provideOutputs(server),
    noteStalePrograms(server),
    mendTyping(),
    cardCommand("dsh.compile", (card) => server.compile(card, { write: true })),
    cardCommand("dsh.showProgram", (card) => showOutput(server, card, "program")),
    cardCommand("dsh.showExpanded", (card) => showOutput(server, card, "spec")),
    cardCommand("dsh.openPreview", (card) => preview.open(card)),
    commands.registerCommand("dsh.restart", restart),
    commands.registerCommand("dsh.install", () => server.restart({ install: true })),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(`${SECTION}.serverPath`) && restart()),
  );
}

/**
 * A button in an editor's title passes its document, and a lens passes that as text, with a payload's number. From the
 * palette or a key it is the card at the cursor, or the one whose program is in front.
 */
function cardMeant(document: unknown, payload?: number): Card | undefined {
  if (document instanceof Uri) return { source: document };
  if (typeof document === "string") return { source: Uri.parse(document), payload };
  const editor = window.activeTextEditor;
  return editor && (cardOfOutput(editor.document.uri) ?? cardAtCursor(editor));
}
