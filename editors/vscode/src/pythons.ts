// Finding the Pythons that can install the server.

import { exec } from "node:child_process";
import { realpath, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { promisify } from "node:util";

import { isExecutable, IS_WINDOWS, onPath, run } from "./executable";

/** `py` is Windows's launcher. The numbered ones are for systems whose `python3` is too old. */
const NAMES = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
/** What pyenv-win and its like put on PATH. */
const BATCH_SHIMS = ["python3.bat", "python.bat", "python3.cmd", "python.cmd"];

/** It is a file, since a batch shim would mangle the quotes of `-c`. JSON keeps any path safe from code pages. */
const PROBE_NAME = "probe.py";
const PROBE = `import json, sys
if sys.version_info < (3, 11):
    sys.exit(1)
print(json.dumps(sys.executable))
`;

/**
 * Each Python of 3.11 or later once, beginning with the chosen ones. They run in `folder`, which must be our own.
 * Each is tried by running it: on Windows, a `python.exe` may only be a stub that advertises the Store.
 */
export async function* findPythons(chosen: string[], folder: string): AsyncGenerator<string> {
  await writeFile(path.join(folder, PROBE_NAME), PROBE);
  const seen = new Set<string>();
  for (const candidate of [...chosen, ...onPath(...NAMES, ...(IS_WINDOWS ? BATCH_SHIMS : []))]) {
    const python = await probe(candidate, folder).catch(() => undefined);
    const file = python && (await realpath(python).catch(() => python));
    if (!python || !file || seen.has(file)) continue;
    seen.add(file);
    yield python;
  }
}

/** The program to run for this candidate. Only a shell runs a batch shim, so that gives way to the Python behind it. */
async function probe(candidate: string, cwd: string): Promise<string | undefined> {
  const options = { cwd, timeout: 60_000 };
  if (!/\.(bat|cmd)$/i.test(candidate)) return run(candidate, [PROBE_NAME], options).then(() => candidate);
  if (!isExecutable(candidate)) return undefined;
  const { stdout } = await promisify(exec)(`"${candidate}" ${PROBE_NAME}`, options);
  return JSON.parse(stdout.trim().split("\n").at(-1) ?? "") as string;
}
