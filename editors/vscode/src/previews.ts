// Preview panels, one for each document. The server makes the page and its updates; this passes messages along.

import { posix } from "node:path";
import { Disposable, type Range, type Uri, ViewColumn, type WebviewPanel, window } from "vscode";

import { tellFailure } from "./messages";
import type { Server } from "./server";

type PageMessage = { type: "ready" } | { type: "reveal"; pointer: string };

interface Preview {
  source: Uri;
  panel: WebviewPanel;
  /** The latest update, for a page that was still loading when it came. */
  view?: string;
}

export class Previews {
  readonly #server: Server;
  readonly #bySource = new Map<string, Preview>();
  readonly #listeners: Disposable;

  constructor(server: Server) {
    this.#server = server;
    this.#listeners = Disposable.from(
      server.onPreviewChanged(({ uri, view }) => {
        const preview = this.#bySource.get(uri);
        if (preview) post(Object.assign(preview, { view }));
      }),
      server.onStarted(() => this.#bySource.forEach(({ source }) => void this.#load(source).catch(tellFailure))),
    );
  }

  async open(source: Uri): Promise<void> {
    const shown = this.#bySource.get(source.toString());
    if (shown) shown.panel.reveal(undefined, true);
    else await this.#load(source);
  }

  dispose(): void {
    this.#listeners.dispose();
    this.#bySource.forEach(({ panel }) => void panel.dispose());
  }

  async #load(source: Uri): Promise<void> {
    const html = await this.#server.previewPage(source);
    const preview = this.#bySource.get(source.toString()) ?? this.#create(source);
    preview.view = undefined;
    preview.panel.webview.html = html;
  }

  #create(source: Uri): Preview {
    const panel = window.createWebviewPanel(
      "dsh.preview",
      `Preview ${posix.basename(source.path)}`,
      { viewColumn: ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [], retainContextWhenHidden: true },
    );
    const preview = { source, panel };
    this.#bySource.set(source.toString(), preview);
    panel.onDidDispose(() => this.#bySource.delete(source.toString()));
    panel.webview.onDidReceiveMessage((message: PageMessage) => this.#answer(preview, message).catch(tellFailure));
    return preview;
  }

  async #answer(preview: Preview, message: PageMessage): Promise<void> {
    if (message.type === "ready") return post(preview);
    const range = await this.#server.locate(preview.source, message.pointer);
    if (range) await reveal(preview, range);
  }
}

function post({ panel, view }: Preview): void {
  if (view !== undefined) void panel.webview.postMessage({ type: "view", view });
}

/** The panel stays in sight and keeps the focus: the click may have been on a field that the user wants to type in. */
async function reveal({ source, panel }: Preview, selection: Range): Promise<void> {
  const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === source.toString());
  const viewColumn = editor?.viewColumn ?? (panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One);
  await window.showTextDocument(source, { viewColumn, selection, preserveFocus: true });
}
