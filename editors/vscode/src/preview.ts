// The preview panel, which follows the cursor from card to card as Markdown's follows documents.
// The server makes the page and its updates; this passes messages along.

import { posix } from "node:path";
import {
  Disposable,
  type FileRenameEvent,
  type Range,
  type TextEditor,
  Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";

import { isCard, isOneCard, mayHoldCard } from "./languages";
import { NoServer, tellFailure } from "./messages";
import { afterRenaming } from "./renames";
import type { Card, Server } from "./server";

const VIEW_TYPE = "dsh.preview";
const PAGE_OPTIONS = { enableScripts: true, localResourceRoots: [] };

type PageMessage =
  | { type: "ready" }
  | { type: "pick"; payload: number }
  | { type: "reveal"; pointer: string; payload: number }
  | { type: "test"; values: object; payload: number };

/** What the page stores for VS Code to hand back after the window is reloaded. */
type PageState = { uri?: string; payload?: number } | undefined;

export function cardAtCursor({ document, selection: { active } }: TextEditor): Card {
  return { source: document.uri, position: { line: active.line, character: active.character } };
}

export class Preview {
  readonly #server: Server;
  readonly #listeners: Disposable;
  /** `drawn` is the file of the page's last view, which lags behind `card` while the server is asked. */
  #shown?: { panel: WebviewPanel; card: Card; drawn: Uri };
  /** The latest update, for a page that was still loading when it came. */
  #view?: string;
  #cursorPlace?: string;
  /** Noted before they happen, since the editor may turn to a file's new name before the renaming is reported. */
  #renames: FileRenameEvent["files"] = [];
  #queue: Promise<unknown> = Promise.resolve();

  constructor(server: Server) {
    this.#server = server;
    this.#listeners = Disposable.from(
      server.onPreviewChanged(({ uri, view }) => uri === this.#shown?.card.source.toString() && this.#post(view)),
      server.onStarted(() => this.#inTurn(async () => this.#shown && this.#show(this.#shown.card))),
      window.onDidChangeActiveTextEditor((editor) => this.#cursorMoved(editor)),
      window.onDidChangeTextEditorSelection(({ textEditor }) => this.#cursorMoved(textEditor)),
      workspace.onWillRenameFiles(({ files }) => (this.#renames = files)),
      workspace.onDidRenameFiles(() => this.#inTurn(() => this.#followRename())),
      window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, state: PageState) => this.#inTurn(() => this.#restore(panel, state)),
      }),
    );
  }

  /** The card that the panel shows, while the panel has the focus. */
  get activeCard(): Card | undefined {
    return this.#shown?.panel.active ? this.#shown.card : undefined;
  }

  async open(chosen: Card): Promise<void> {
    const card = { source: chosen.source, payload: (await this.#server.payloadNumber(chosen)) || undefined };
    await this.#inTurn(async () => {
      if (this.#shown) this.#shown.panel.reveal(undefined, true);
      else this.#adopt(createPanel(), card);
      await this.#show(card);
    });
  }

  dispose(): void {
    this.#listeners.dispose();
  }

  /** Changes of card run one at a time, so that the page ends up with the last. A missing server is told elsewhere. */
  async #inTurn(change: () => Promise<unknown>): Promise<void> {
    await (this.#queue = this.#queue.then(change).catch((error) => error instanceof NoServer || tellFailure(error)));
  }

  #adopt(panel: WebviewPanel, card: Card): void {
    this.#shown = { panel, card, drawn: card.source };
    this.#view = this.#cursorPlace = undefined;
    panel.webview.options = PAGE_OPTIONS;
    panel.webview.onDidReceiveMessage((message: PageMessage) => this.#inTurn(() => this.#answer(message)));
    panel.onDidDispose(() => {
      const { source } = this.#shown?.card ?? card;
      this.#shown = undefined;
      void this.#inTurn(() => this.#server.closePreview(source));
    });
  }

  async #restore(panel: WebviewPanel, state: PageState): Promise<void> {
    if (this.#shown || !state?.uri) return void panel.dispose();
    const card = { source: Uri.parse(state.uri), payload: state.payload };
    this.#adopt(panel, card);
    await this.#show(card);
  }

  /** The page is loaded once. After that it is only sent views, so it does not flicker and keeps its values. */
  async #show(card: Card): Promise<void> {
    const shown = this.#shown;
    if (!shown) return;
    const previous = shown.card.source;
    shown.card = card;
    shown.panel.title = `Preview ${posix.basename(card.source.path)}`;
    if (previous.toString() !== card.source.toString()) await this.#server.closePreview(previous);
    if (shown.panel.webview.html) return this.#post(await this.#server.previewView(card));
    const html = await this.#server.previewPage(card);
    if (this.#shown === shown) shown.panel.webview.html = html;
  }

  #post(view: string): void {
    const shown = this.#shown;
    if (!shown) return;
    const renamed = afterRenaming(shown.drawn, this.#renames)?.toString() === shown.card.source.toString();
    shown.drawn = shown.card.source;
    this.#view = view;
    void shown.panel.webview.postMessage({ type: "view", view, renamed });
  }

  /** Moving along a line, or about a file that is one card, stays in one payload and asks the server nothing. */
  #cursorMoved(editor?: TextEditor): void {
    if (!this.#shown || !editor || editor !== window.activeTextEditor || !mayHoldCard(editor.document)) return;
    const source = editor.document.uri;
    const place = `${source.toString()}:${isOneCard(editor.document) ? 0 : editor.selection.active.line}`;
    if (place === this.#cursorPlace) return;
    this.#cursorPlace = place;
    void this.#inTurn(async () => {
      if (place !== this.#cursorPlace) return; // The cursor has moved on meanwhile.
      const payload = await this.#server.payloadNumber(cardAtCursor(editor));
      if (payload === 0) return; // The card stays, so that its figures follow what is typed into its table.
      if (payload !== undefined || isCard(editor.document)) await this.#show({ source, payload });
    });
  }

  async #followRename(): Promise<void> {
    const card = this.#shown?.card;
    const source = card && afterRenaming(card.source, this.#renames);
    if (source) await this.#show({ ...card, source });
  }

  async #answer(message: PageMessage): Promise<void> {
    if (!this.#shown) return;
    const { panel, card } = this.#shown;
    if (message.type === "ready") {
      if (this.#view) this.#post(this.#view);
    } else if (message.type === "pick") {
      await this.#show({ source: card.source, payload: message.payload });
    } else if (message.type === "test") {
      await this.#server.addTest({ source: card.source, payload: message.payload }, message.values);
    } else {
      const range = await this.#server.locate({ source: card.source, payload: message.payload }, message.pointer);
      if (range) await reveal(card.source, range, panel);
    }
  }
}

function createPanel(): WebviewPanel {
  const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
  return window.createWebviewPanel(VIEW_TYPE, "Preview", place, { ...PAGE_OPTIONS, retainContextWhenHidden: true });
}

/** The panel stays in sight and keeps the focus: the click may have been on a field that the user wants to type in. */
async function reveal(source: Uri, selection: Range, panel: WebviewPanel): Promise<void> {
  const editor = window.visibleTextEditors.find(({ document }) => document.uri.toString() === source.toString());
  const viewColumn = editor?.viewColumn ?? (panel.viewColumn === ViewColumn.One ? ViewColumn.Two : ViewColumn.One);
  await window.showTextDocument(source, { viewColumn, selection, preserveFocus: true });
}
