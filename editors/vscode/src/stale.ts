// A note in the status bar while the card in the active editor has a program file that its last save could not renew.

import { basename } from "node:path";
import { Disposable, ThemeColor, window } from "vscode";

import type { ProgramStatus, Server } from "./server";

export function noteStalePrograms(server: Server): Disposable {
  const bySource = new Map<string, ProgramStatus>();
  const item = window.createStatusBarItem("dsh.stale");
  item.name = "Stale DSH Program";
  item.backgroundColor = new ThemeColor("statusBarItem.warningBackground");
  item.command = "workbench.actions.view.problems";

  function update(): void {
    const status = bySource.get(window.activeTextEditor?.document.uri.toString() ?? "");
    if (!status?.stale) return item.hide();
    item.text = `$(warning) ${basename(status.path)} is stale`;
    item.tooltip = status.message;
    item.show();
  }

  return Disposable.from(
    item,
    window.onDidChangeActiveTextEditor(update),
    server.onProgramStatus((status) => {
      bySource.set(status.uri, status);
      update();
    }),
  );
}
