// The entry point: ties the commands and VS Code's events to the server.

import { commands, type ExtensionContext, type TextDocument, Uri, window, workspace } from "vscode";

import { isCard } from "./languages";
import { tellFailure } from "./messages";
import { Previews } from "./previews";
import { providePrograms, showProgram } from "./programs";
import { Server } from "./server";
import { SECTION } from "./settings";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  server = new Server();
  wire(context, server);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

function wire({ subscriptions }: ExtensionContext, server: Server): void {
  const previews = new Previews(server);
  let hasTold = false;

  /** Once, and only beside a card: someone who has opened a README does not want to hear about our server. */
  async function tellIfNoServer(documents: readonly TextDocument[]): Promise<void> {
    const failure = documents.some(isCard) && (await server.failureToStart());
    if (!failure || hasTold) return;
    hasTold = true;
    tellFailure(failure);
  }

  async function restart(): Promise<void> {
    hasTold = false;
    await server.restart();
    await tellIfNoServer(workspace.textDocuments);
  }

  subscriptions.push(
    previews,
    providePrograms(server),
    documentCommand("dsh.compile", (source) => server.compile(source, { write: true })),
    documentCommand("dsh.showProgram", showProgram),
    documentCommand("dsh.openPreview", (source) => previews.open(source)),
    commands.registerCommand("dsh.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(`${SECTION}.serverPath`) && restart()),
    workspace.onDidOpenTextDocument((document) => tellIfNoServer([document])),
  );
  void tellIfNoServer(workspace.textDocuments);
}

/** A button in an editor's title passes its document. From the palette or a key, it is the active one. */
function documentCommand(id: string, run: (source: Uri) => Promise<unknown>) {
  return commands.registerCommand(id, async (given: unknown) => {
    const source = given instanceof Uri ? given : window.activeTextEditor?.document.uri;
    if (source) await run(source).catch(tellFailure);
  });
}
