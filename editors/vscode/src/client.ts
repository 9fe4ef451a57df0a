// The language client, and where it departs from the library's defaults.

import type { OutputChannel } from "vscode";
import { DocumentFormattingRequest, LanguageClient, type StaticFeature } from "vscode-languageclient/node";

import { ALL_DOCUMENTS, CARD_DOCUMENTS } from "./languages";
import { chosenSettings, SECTION } from "./settings";

export function createClient(command: string, cwd: string, outputChannel: OutputChannel): LanguageClient {
  const client = new LanguageClient(
    SECTION,
    "dsh-lsp",
    { command, args: ["server"], options: { cwd } },
    {
      documentSelector: ALL_DOCUMENTS,
      outputChannel,
      middleware: {
        workspace: {
          configuration: ({ items }) => items.map(chosenSettings),
          // With no settings in the notification, the server asks for them. A new `serverPath` stops the server
          // before the notification is out, and that is no failure.
          didChangeConfiguration: (_sections, next) => next(undefined).catch(() => {}),
        },
      },
    },
  );
  client.registerFeature(formattingOnlyForCards(client));
  return client;
}

/** With a second formatter for JSON or Markdown, VS Code would stop formatting those until the user picked one. */
function formattingOnlyForCards(client: LanguageClient): StaticFeature {
  return {
    initialize() {
      const formatting = client.getFeature(DocumentFormattingRequest.method);
      formatting.clear();
      formatting.register({ id: "cards", registerOptions: { documentSelector: CARD_DOCUMENTS } });
    },
    fillClientCapabilities() {},
    getState: () => ({ kind: "static" }),
    clear() {},
  };
}
