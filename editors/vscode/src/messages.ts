// What the user is told when something cannot be done.

import { commands, window } from "vscode";

import { NoServer } from "./server";
import { SECTION } from "./settings";

const SET_PATH = "Set Path";
const TRY_AGAIN = "Try Again";

async function offerRemedies({ message }: NoServer): Promise<void> {
  const choice = await window.showErrorMessage(message, SET_PATH, TRY_AGAIN);
  if (choice === SET_PATH) await commands.executeCommand("workbench.action.openSettings", `${SECTION}.serverPath`);
  if (choice === TRY_AGAIN) await commands.executeCommand("dsh.restart");
}

export function tellFailure(error: unknown): void {
  if (error instanceof NoServer) void offerRemedies(error);
  else void window.showErrorMessage(`dsh-lsp: ${reasonOf(error)}`);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
