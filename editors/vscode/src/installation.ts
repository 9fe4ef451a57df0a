// The extension's own server: the wheel that it carries, installed into its storage with the user's Python.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { type ExtensionContext, type OutputChannel, ProgressLocation, window } from "vscode";

import { inEnvironment, onPath, run, tryRunning } from "./executable";
import { NoServer } from "./messages";
import { chosenPython } from "./settings";

/** `py` is Windows's launcher. The numbered ones are for systems whose `python3` is too old. */
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const VERSION_CHECK = "import sys; sys.exit(sys.version_info < (3, 11))";

const NO_PYTHON = "The dsh-lsp server needs Python 3.11 or later on PATH. Install Python, then restart VS Code.";
const FAILED = "The dsh-lsp server could not be installed. The dsh-lsp output channel says why.";

/**
 * Each attempt makes a virtual environment of its own, named after the wheel's digest, and is recorded only once it
 * is whole. So a failed attempt, or one in another window, never harms a server that is running.
 */
export class Installation {
  readonly #output: OutputChannel;
  readonly #storage: string;
  readonly #record: string;
  readonly #wheel: string;
  readonly #digest: string;

  constructor(context: ExtensionContext, output: OutputChannel) {
    this.#output = output;
    this.#storage = path.join(context.globalStorageUri.fsPath, "servers");
    this.#record = path.join(context.globalStorageUri.fsPath, "server.txt");
    const dist = context.asAbsolutePath("dist");
    this.#wheel = path.join(dist, readdirSync(dist).find((name) => name.endsWith(".whl")) ?? "dsh_lsp.whl");
    this.#digest = createHash("sha256").update(readFileSync(this.#wheel)).digest("hex").slice(0, 8);
  }

  /** Where this wheel is installed, if it is. */
  get environment(): string | undefined {
    const name = existsSync(this.#record) ? readFileSync(this.#record, "utf8") : "";
    return name.startsWith(this.#digest) ? path.join(this.#storage, name) : undefined;
  }

  /** The user agreed to a server, and the extension has been updated since. */
  get isOutdated(): boolean {
    return existsSync(this.#record) && !this.environment;
  }

  /** Gives the failure, if there is one. */
  async install(): Promise<NoServer | undefined> {
    const progress = {
      location: ProgressLocation.Notification,
      title: "Installing the dsh-lsp server",
      cancellable: true,
    };
    return window.withProgress(progress, async (_report, token) => {
      const cancel = new AbortController();
      token.onCancellationRequested(() => cancel.abort());
      try {
        await mkdir(this.#storage, { recursive: true });
        const python = await this.#findPython();
        if (!python) return new NoServer(NO_PYTHON);
        await this.#installWith(python, cancel.signal);
        return undefined;
      } catch (error) {
        // Python's `venv` explains itself on standard output, which the error's message leaves out.
        this.#output.appendLine(`${String(error)}\n${(error as { stdout?: string }).stdout ?? ""}`);
        if (cancel.signal.aborted) return undefined;
        this.#output.show(true);
        return new NoServer(FAILED);
      }
    });
  }

  /** Each is tried by running it: on Windows, a `python.exe` may only be a stub that advertises the Store. */
  async #findPython(): Promise<string | undefined> {
    for (const python of [...chosenPython(), ...onPath(...PYTHONS)]) {
      if (!(await tryRunning(python, ["-c", VERSION_CHECK], this.#storage))) return python;
    }
    return undefined;
  }

  async #installWith(python: string, signal: AbortSignal): Promise<void> {
    const environment = await mkdtemp(path.join(this.#storage, `${this.#digest}-`));
    const options = { cwd: this.#storage, signal };
    this.#output.appendLine(`Installing into ${environment} with ${python}`);
    try {
      await run(python, ["-m", "venv", environment], options);
      await run(inEnvironment(environment, "python"), ["-m", "pip", "install", "--no-input", this.#wheel], options);
    } catch (error) {
      await remove(environment);
      throw error;
    }
    await writeFile(this.#record, path.basename(environment));
    for (const name of await readdir(this.#storage)) {
      if (!name.startsWith(this.#digest)) await remove(path.join(this.#storage, name));
    }
  }
}

/** Windows refuses while another window still runs that server. The next installation tries again. */
async function remove(environment: string): Promise<void> {
  await rm(environment, { recursive: true, force: true }).catch(() => {});
}
