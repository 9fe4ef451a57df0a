// The server's life, and what the rest of the extension can ask of it.

import { homedir } from "node:os";
import { EventEmitter, type Range, type Uri, window, workspace } from "vscode";
import * as lsp from "vscode-languageclient/node";

import { createClient } from "./client";
import { findExecutable, tryRunning } from "./executable";
import { serverPath } from "./settings";

export interface Compiled {
  program: object | null;
  diagnostics: lsp.Diagnostic[];
}

export interface PreviewChange {
  uri: string;
  view: string;
}

/** The messages quote no path: in a notification, text can become a link that runs a command. */
export class NoServer extends Error {}

const NOT_INSTALLED = 'The dsh-lsp server was not found. Run "pip install ." in a clone of dsh-lsp, or set its path.';
const WRONG_PATH = "The dsh-lsp server was not found: the setting dsh-lsp.serverPath names no executable.";
const BROKEN = "The dsh-lsp server does not run. The dsh-lsp output channel says why.";

export class Server {
  readonly #output = window.createOutputChannel("dsh-lsp");
  readonly #started = new EventEmitter<void>();
  readonly #previewChanged = new EventEmitter<PreviewChange>();
  #client: Promise<lsp.LanguageClient | NoServer> = this.#start();

  /** Also after a restart or a crash, when the new process knows nothing of the open previews. */
  readonly onStarted = this.#started.event;
  readonly onPreviewChanged = this.#previewChanged.event;

  async failureToStart(): Promise<NoServer | undefined> {
    const client = await this.#client;
    return client instanceof NoServer ? client : undefined;
  }

  /** Restarts queue up, so that two processes never run at once. */
  async restart(): Promise<void> {
    await (this.#client = this.stop().then(() => this.#start()));
  }

  async stop(): Promise<void> {
    const client = await this.#client;
    if (client instanceof NoServer) return;
    // A process that hangs or never started cannot stop politely. The library ends it all the same.
    await client.dispose().catch((error) => this.#output.appendLine(String(error)));
  }

  compile(source: Uri, options: { write: boolean }): Promise<Compiled> {
    return this.#execute("dsh-lsp.compile", source, options);
  }

  async previewPage(source: Uri): Promise<string> {
    return (await this.#execute<{ html: string }>("dsh-lsp.preview", source, { embedded: true })).html;
  }

  async locate(source: Uri, pointer: string): Promise<Range | undefined> {
    const range = await this.#execute<lsp.Range | null>("dsh-lsp.locate", source, pointer);
    return (await this.#running()).protocol2CodeConverter.asRange(range);
  }

  async #execute<Result>(command: string, source: Uri, argument: unknown): Promise<Result> {
    const client = await this.#running();
    const params = { command, arguments: [source.toString(), argument] };
    return (await client.sendRequest(lsp.ExecuteCommandRequest.type, params)) as Result;
  }

  async #running(): Promise<lsp.LanguageClient> {
    const client = await this.#client;
    if (client instanceof NoServer) throw client;
    if (client.state === lsp.State.Stopped) throw new NoServer(BROKEN);
    return client;
  }

  async #start(): Promise<lsp.LanguageClient | NoServer> {
    const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath) : [];
    const executable = findExecutable(serverPath(), folders);
    if (!executable) return new NoServer(serverPath() ? WRONG_PATH : NOT_INSTALLED);

    // Shims such as pyenv's choose a Python by the working folder, so an untrusted one will not do.
    const cwd = folders[0] ?? homedir();
    const failure = await tryRunning(executable, cwd);
    this.#output.appendLine(failure ?? `Starting ${executable}`);
    if (failure) return new NoServer(BROKEN);

    const client = createClient(executable, cwd, this.#output);
    client.onNotification("dsh-lsp/previewChanged", (change: PreviewChange) => this.#previewChanged.fire(change));
    client.onDidChangeState(({ newState }) => {
      // The state changes before the open documents are sent. This `start` only waits for the one under way.
      if (newState === lsp.State.Running) void client.start().then(() => this.#started.fire());
    });
    await client.start().catch(() => {}); // The library has told the user.
    return client;
  }
}
