// The extension's own server: the wheel that it carries, installed into its storage with the user's Python.

import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { type ExtensionContext, type OutputChannel, ProgressLocation, window } from "vscode";

import { inEnvironment, run } from "./executable";
import { NoServer } from "./messages";
import { findPythons } from "./pythons";
import { chosenPython } from "./settings";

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
        return await this.#installWithAnyPython(cancel.signal);
      } catch (error) {
        this.#output.appendLine(String(error));
        return this.#failure();
      }
    });
  }

  /** One Python may lack `venv`, or be too new for a dependency, where the next will do. */
  async #installWithAnyPython(signal: AbortSignal): Promise<NoServer | undefined> {
    let hasFoundPython = false;
    for await (const python of findPythons(chosenPython(), path.dirname(this.#storage))) {
      hasFoundPython = true;
      try {
        await this.#installWith(python, signal);
        return undefined;
      } catch (error) {
        // Python's `venv` explains itself on standard output, which the error's message leaves out.
        this.#output.appendLine(`${String(error)}\n${(error as { stdout?: string }).stdout ?? ""}`);
        if (signal.aborted) return undefined;
      }
    }
    return hasFoundPython ? this.#failure() : new NoServer(NO_PYTHON);
  }

  #failure(): NoServer {
    this.#output.show(true);
    return new NoServer(FAILED);
  }

  async #installWith(python: string, signal: AbortSignal): Promise<void> {
    const environment = await mkdtemp(path.join(this.#storage, `${this.#digest}-`));
    const options = { cwd: this.#storage, signal }; // `-m` imports from the working folder, so it must be our own.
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
