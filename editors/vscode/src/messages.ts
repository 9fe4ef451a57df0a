// What the user is told when something cannot be done.

import { commands, window } from "vscode";

import { ServerMissing } from "./server";
import { SECTION, serverPath } from "./settings";

const SET_PATH = "Set Path";
const TRY_AGAIN = "Try Again";

export async function tellServerIsMissing(): Promise<void> {
  // The setting's value is not quoted: in a notification, text can become a link that runs a command.
  const message = serverPath()
    ? "The dsh-lsp server was not found: the setting dsh-lsp.serverPath names no executable."
    : 'The dsh-lsp server was not found. Run "pip install ." in a clone of dsh-lsp, or set the path to it.';
  const choice = await window.showErrorMessage(message, SET_PATH, TRY_AGAIN);
  if (choice === SET_PATH) await commands.executeCommand("workbench.action.openSettings", `${SECTION}.serverPath`);
  if (choice === TRY_AGAIN) await commands.executeCommand("dsh.restart");
}

export function tellFailure(error: unknown): void {
  if (error instanceof ServerMissing) void tellServerIsMissing();
  else void window.showErrorMessage(`dsh-lsp: ${reasonOf(error)}`);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
