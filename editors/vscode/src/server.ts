// The server's life, and what the rest of the extension can ask of it.

import { homedir } from "node:os";
import { EventEmitter, type ExtensionContext, type Range, type Uri, window, workspace } from "vscode";
import * as lsp from "vscode-languageclient/node";

import { createClient } from "./client";
import { findExecutable, tryRunning } from "./executable";
import { Installation } from "./installation";
import { NoServer, tellFailure } from "./messages";
import { serverPath } from "./settings";

/** One payload of a document: the one at a position, the one with a number (from 1), or else the first. */
export interface Card {
  source: Uri;
  position?: lsp.Position;
  payload?: number;
}

export interface Compiled {
  program: object | null;
  diagnostics: lsp.Diagnostic[];
}

export interface Expanded {
  text: string | null;
  diagnostics: lsp.Diagnostic[];
}

interface PreviewChange {
  uri: string;
  view: string;
}

export interface ProgramStatus {
  uri: string;
  path: string;
  stale: boolean;
  message: string;
}

const NOT_INSTALLED =
  "Cards need the dsh-lsp server, which was not found. Install it into this extension's own storage, with your Python?";
const WRONG_PATH = "The dsh-lsp server was not found: the setting dsh-lsp.serverPath names no executable.";
const BROKEN = "The dsh-lsp server does not run. The dsh-lsp output channel says why.";

export class Server {
  readonly #output = window.createOutputChannel("dsh-lsp");
  readonly #started = new EventEmitter<void>();
  readonly #stopped = new EventEmitter<void>();
  readonly #previewChanged = new EventEmitter<PreviewChange>();
  readonly #programStatus = new EventEmitter<ProgramStatus>();
  readonly #installation: Installation;
  #client: Promise<lsp.LanguageClient | NoServer>;
  #isRestartQueued = false;

  /** Also after a restart or a crash, when the new process knows nothing of the open preview. */
  readonly onStarted = this.#started.event;
  readonly onStopped = this.#stopped.event;
  readonly onPreviewChanged = this.#previewChanged.event;
  readonly onProgramStatus = this.#programStatus.event;

  constructor(context: ExtensionContext) {
    this.#installation = new Installation(context, this.#output);
    this.#client = this.#start({ install: this.#installation.isOutdated && !serverPath() });
  }

  /** Restarts queue up, so that two processes never run at once. While one is waiting, another adds nothing. */
  async restart(options = { install: false }): Promise<void> {
    if (this.#isRestartQueued && !options.install) return;
    this.#isRestartQueued = true;
    await (this.#client = this.stop().then(() => {
      this.#isRestartQueued = false;
      return this.#start(options);
    }));
  }

  async stop(): Promise<void> {
    const client = await this.#client;
    if (client instanceof NoServer) return;
    // A process that hangs or never started cannot stop politely. The library ends it all the same.
    await client.dispose().catch((error) => this.#output.appendLine(String(error)));
  }

  /** Nothing if the document holds no payload, and 0 if it only holds names for other cards. */
  async payloadNumber(card: Card): Promise<number | undefined> {
    return card.payload ?? (await this.#ask<number | null>("payloadAt", card)) ?? undefined;
  }

  compile(card: Card, options: { write: boolean }): Promise<Compiled> {
    return this.#ask("compile", card, options);
  }

  expand(card: Card): Promise<Expanded> {
    return this.#ask("expand", card);
  }

  /** From here until `closePreview`, each change to the document brings `onPreviewChanged`. */
  async previewPage(card: Card): Promise<string> {
    return (await this.#ask<{ html: string }>("preview", card, { embedded: true })).html;
  }

  /** The same, for a page that is already shown. */
  async previewView(card: Card): Promise<string> {
    return (await this.#ask<{ view: string }>("view", card)).view;
  }

  async closePreview(source: Uri): Promise<void> {
    await this.#execute("closePreview", source);
  }

  /** The server edits the document, or refuses with the reason. */
  async addTest(card: Card, values: object): Promise<void> {
    await this.#ask("addTest", card, { values });
  }

  async locate({ source, payload }: Card, pointer: string): Promise<Range | undefined> {
    const range = await this.#execute<lsp.Range | null>("locate", source, pointer, { payload });
    return (await this.#running()).protocol2CodeConverter.asRange(range);
  }

  #ask<Result>(command: string, { source, ...choice }: Card, options = {}): Promise<Result> {
    return this.#execute(command, source, { ...choice, ...options });
  }

  async #execute<Result>(command: string, source: Uri, ...rest: unknown[]): Promise<Result> {
    const client = await this.#running();
    const params = { command: `dsh-lsp.${command}`, arguments: [source.toString(), ...rest] };
    return (await client.sendRequest(lsp.ExecuteCommandRequest.type, params)) as Result;
  }

  async #running(): Promise<lsp.LanguageClient> {
    const client = await this.#client;
    if (client instanceof NoServer) throw client;
    if (client.state === lsp.State.Stopped) throw new NoServer(BROKEN);
    return client;
  }

  async #start({ install }: { install: boolean }): Promise<lsp.LanguageClient | NoServer> {
    const failure = install ? await this.#installation.install() : undefined;
    const client = await this.#launch();
    if (failure ?? client instanceof NoServer) tellFailure(failure ?? client);
    return client;
  }

  async #launch(): Promise<lsp.LanguageClient | NoServer> {
    const folders = workspace.isTrusted ? (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath) : [];
    const executable = findExecutable(serverPath(), folders, this.#installation.environment);
    if (!executable) return new NoServer(serverPath() ? WRONG_PATH : NOT_INSTALLED);

    // Shims such as pyenv's choose a Python by the working folder, so an untrusted one will not do.
    const cwd = folders[0] ?? homedir();
    // The language client would try a broken one five times, in a flood of notifications.
    const failure = await tryRunning(executable, ["--version"], cwd);
    this.#output.appendLine(failure ?? `Starting ${executable}`);
    if (failure) return new NoServer(BROKEN);

    const client = createClient(executable, cwd, this.#output);
    client.onNotification("dsh-lsp/previewChanged", (change: PreviewChange) => this.#previewChanged.fire(change));
    client.onNotification("dsh-lsp/programStatus", (status: ProgramStatus) => this.#programStatus.fire(status));
    client.onDidChangeState(({ newState }) => {
      // The state changes before the open documents are sent. This `start` only waits for the one under way.
      if (newState === lsp.State.Running) void client.start().then(() => this.#started.fire());
      if (newState === lsp.State.Stopped) this.#stopped.fire();
    });
    await client.start().catch(() => {}); // The library has told the user.
    return client;
  }
}
