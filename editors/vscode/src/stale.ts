// A note in the status bar for as long as any program file does not match its saved card.

import { basename } from "node:path";
import { commands, Disposable, ThemeColor, Uri, window } from "vscode";

import type { ProgramStatus, Server } from "./server";

const OPEN_CARD = "dsh.openStaleCard";

export function noteStalePrograms(server: Server): Disposable {
  const staleByPath = new Map<string, ProgramStatus>();
  const item = window.createStatusBarItem("dsh.stale");
  item.name = "Stale DSH Programs";
  item.backgroundColor = new ThemeColor("statusBarItem.warningBackground");
  item.command = OPEN_CARD;

  function update(): void {
    const stale = [...staleByPath.values()];
    if (!stale[0]) return item.hide();
    const text = stale.length === 1 ? `${basename(stale[0].path)} is stale` : `${stale.length} programs are stale`;
    item.text = `$(warning) ${text}`;
    item.tooltip = stale.map(({ message }) => message).join("\n");
    item.show();
  }

  async function openCard(): Promise<void> {
    const choices = [...staleByPath.values()].map(({ uri, message }) => ({ label: message, uri }));
    const chosen = choices.length === 1 ? choices[0] : await window.showQuickPick(choices);
    if (chosen) await window.showTextDocument(Uri.parse(chosen.uri));
  }

  return Disposable.from(
    item,
    commands.registerCommand(OPEN_CARD, openCard),
    server.onProgramStatus((status) => {
      if (status.stale) staleByPath.set(status.path, status);
      else staleByPath.delete(status.path);
      update();
    }),
    // The next server reports only what is stale then.
    server.onStopped(() => {
      staleByPath.clear();
      update();
    }),
  );
}
