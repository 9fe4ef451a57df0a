// What the user is told when something cannot be done.

import { commands, env, window } from "vscode";

import { SECTION, serverPath } from "./settings";

/** The messages quote no path: in a notification, text can become a link that runs a command. */
export class NoServer extends Error {}

const INSTALL = "Install";
const SET_PATH = "Set Path";
const TRY_AGAIN = "Try Again";

async function offerRemedies({ message }: NoServer): Promise<void> {
  // While the setting names a server, one that we installed would not be used.
  const remedies = serverPath() ? [SET_PATH, TRY_AGAIN] : [INSTALL, SET_PATH, TRY_AGAIN];
  const choice = await window.showErrorMessage(message, ...remedies);
  if (choice === INSTALL) await commands.executeCommand("dsh.install");
  if (choice === SET_PATH) await openServerPathSetting();
  if (choice === TRY_AGAIN) await commands.executeCommand("dsh.restart");
}

/** A path belongs to one machine, so in a remote window the user's own settings do not list it. */
async function openServerPathSetting(): Promise<void> {
  const command = env.remoteName ? "workbench.action.openRemoteSettings" : "workbench.action.openSettings";
  await commands.executeCommand(command, { query: `${SECTION}.serverPath` });
}

export function tellFailure(error: unknown): void {
  if (error instanceof NoServer) void offerRemedies(error);
  else void window.showErrorMessage(`dsh-lsp: ${reasonOf(error)}`);
}

export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
