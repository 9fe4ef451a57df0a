// The settings that the user has chosen.

import { isAbsolute } from "node:path";
import { workspace } from "vscode";

export const SECTION = "dsh-lsp";

/** VS Code fills in a default for every setting. Those are left out here, or they would override `dsh-lsp.toml`. */
export function chosenSettings(): Record<string, unknown> {
  const section = workspace.getConfiguration(SECTION);
  const isChosen = (key: string) => {
    const found = section.inspect(key);
    return found?.workspaceValue !== undefined || found?.globalValue !== undefined;
  };
  const all = workspace.getConfiguration().get<Record<string, unknown>>(SECTION, {});
  return Object.fromEntries(Object.entries(all).filter(([key]) => isChosen(key)));
}

/** In an untrusted workspace VS Code gives only the user's own value: see `restrictedConfigurations`. */
export function serverPath(): string {
  return workspace.getConfiguration(SECTION).get("serverPath", "").trim();
}

/** The user's own setting for the Python extension, if it is set. On Windows, Anaconda's Python is not on PATH. */
export function chosenPython(): string[] {
  const chosen = workspace.getConfiguration("python").inspect<string>("defaultInterpreterPath")?.globalValue;
  return chosen && isAbsolute(chosen) ? [chosen] : [];
}
