// Finding the `dsh-lsp` executable.

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

const IS_WINDOWS = process.platform === "win32";
const NAME = "dsh-lsp";
const IN_VENV = path.join(".venv", IS_WINDOWS ? "Scripts" : "bin", NAME);

/** `trustedFolders` is empty in an untrusted workspace, so that no path can lead into it. */
export function findExecutable(setting: string, trustedFolders: string[]): string | undefined {
  const candidates = setting
    ? meaningsOf(setting, trustedFolders)
    : [...trustedFolders.map((folder) => path.join(folder, IN_VENV)), ...onPath(NAME)];
  return candidates.map(withExtension).find(isExecutable);
}

/** What went wrong, if it cannot run. The language client would try five times, in a flood of notifications. */
export function tryRunning(executable: string, cwd: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(executable, ["--version"], { cwd, timeout: 60_000 }, (error) => resolve(error?.message));
  });
}

function meaningsOf(setting: string, folders: string[]): string[] {
  if (!/[\\/]/.test(setting)) return onPath(setting);
  const file = setting.replace(/^~(?=[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  return path.isAbsolute(file) ? [file] : folders.map((folder) => path.join(folder, file));
}

/** Relative entries are skipped: they would mean the workspace. */
function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  return folders.filter((folder) => path.isAbsolute(folder)).map((folder) => path.join(folder, name));
}

function withExtension(file: string): string {
  return IS_WINDOWS && !path.extname(file) ? `${file}.exe` : file;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
