// The language client, and where it departs from the library's defaults.

import type { OutputChannel } from "vscode";
import { DocumentFormattingRequest, LanguageClient, type StaticFeature } from "vscode-languageclient/node";

import { ALL_DOCUMENTS, CARD_DOCUMENTS } from "./languages";
import { chosenSettings, SECTION } from "./settings";
import { prepareSnippets } from "./typing";

export function createClient(command: string, cwd: string, outputChannel: OutputChannel): LanguageClient {
  const client = new LanguageClient(
    SECTION,
    "dsh-lsp",
    { command, args: ["server"], options: { cwd } },
    {
      documentSelector: ALL_DOCUMENTS,
      outputChannel,
      middleware: {
        async provideCompletionItem(document, position, context, token, next) {
          const found = await next(document, position, context, token);
          prepareSnippets(Array.isArray(found) ? found : (found?.items ?? []));
          return found;
        },
        workspace: {
          configuration: ({ items }) => items.map(chosenSettings),
          // With no settings in the notification, the server asks for them. A new `serverPath` stops the server
          // before the notification is out, and that is no failure.
          didChangeConfiguration: (_sections, next) => next(undefined).catch(() => {}),
        },
      },
    },
  );
  client.registerFeature(ownFeature(client));
  return client;
}

function ownFeature(client: LanguageClient): StaticFeature {
  return {
    /** The server then sends `dsh-lsp/programStatus`, and gives the lens of a fence our command for the preview. */
    fillClientCapabilities(capabilities) {
      capabilities.experimental = { dshProgramStatus: true, dshCommands: true };
    },
    /** With a second formatter for JSON or Markdown, VS Code would stop formatting those until the user picked one. */
    initialize() {
      const formatting = client.getFeature(DocumentFormattingRequest.method);
      formatting.clear();
      formatting.register({ id: "cards", registerOptions: { documentSelector: CARD_DOCUMENTS } });
    },
    getState: () => ({ kind: "static" }),
    clear() {},
  };
}
