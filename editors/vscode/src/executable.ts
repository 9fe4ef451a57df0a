// Finding programs: the `dsh-lsp` executable, and what is on PATH.

import { execFile } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";

export const IS_WINDOWS = process.platform === "win32";
const NAME = "dsh-lsp";

export const run = promisify(execFile);

/** The environments come before PATH. `trustedFolders` is empty in an untrusted workspace, so no path leads into it. */
export function findExecutable(setting: string, trustedFolders: string[], ownEnvironment?: string): string | undefined {
  if (setting) return meaningsOf(setting, trustedFolders).find(isExecutable);
  const environments = trustedFolders.map((folder) => path.join(folder, ".venv")).concat(ownEnvironment ?? []);
  return [...environments.map((folder) => inEnvironment(folder, NAME)), ...onPath(NAME)].find(isExecutable);
}

/** What went wrong, if anything did. */
export function tryRunning(executable: string, args: string[], cwd: string): Promise<string | undefined> {
  return run(executable, args, { cwd, timeout: 60_000 }).then(() => undefined, String);
}

/** Where a program is in one of Python's virtual environments. */
export function inEnvironment(environment: string, name: string): string {
  return withExtension(path.join(environment, IS_WINDOWS ? "Scripts" : "bin", name));
}

/** Where a program may be. Relative entries of PATH are skipped: they would mean the workspace. */
export function onPath(...names: string[]): string[] {
  const folders = (process.env.PATH ?? "").split(path.delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  return folders
    .filter((folder) => path.isAbsolute(folder))
    .flatMap((folder) => names.map((name) => withExtension(path.join(folder, name))));
}

function meaningsOf(setting: string, folders: string[]): string[] {
  if (!/[\\/]/.test(setting)) return onPath(setting);
  const file = withExtension(setting.replace(/^~(?=[\\/])/, homedir).replace(/^\$\{workspaceFolder\}/, "."));
  return path.isAbsolute(file) ? [file] : folders.map((folder) => path.join(folder, file));
}

function withExtension(file: string): string {
  return IS_WINDOWS && !/\.[a-z]+$/i.test(file) ? `${file}.exe` : file;
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
