// The parts of DSH's page that the browser half uses.

export type React = typeof import("react");
export type Language = "en" | "zh";
type Undo = () => void;

export interface Call {
  callId: string;
  name: string;
  /** As they stream. `chunks` is their text so far; a call from code has `object` instead. */
  args: { chunks: string[]; object?: object; text(key: string): string | undefined };
  isError?: boolean;
  content?: { text?: string }[];
  meta?: unknown;
  subCalls?: Call[];
}

export interface CardCall extends Call {
  /** The program, which may be damaged, with our own additions unless the card plugin stored it. */
  meta: { title?: unknown; submit?: object; dshLsp?: { replaces?: string; defaultLabels?: unknown } };
}

export interface RowProps {
  phase: "preparing" | "start" | "result";
  block: Call;
}

interface CallRows {
  subscribe(listener: () => void): Undo;
  getSnapshot(): readonly { root: Call }[];
}

export interface TailProps {
  turn: { turn: number };
  sessionId: string;
  useChat<T>(select: (chat: { nodes: { turnDataSource(turn: number, kind: "tool-call"): CallRows } }) => T): T;
}

export interface ConfigForm {
  subscribe(listener: () => void): Undo;
  getSnapshot(): { value?: Record<string, unknown>; writable: boolean };
  set(key: string, value: unknown): Promise<boolean>;
  unset(key: string): Promise<boolean>;
}

interface SlotOptions {
  name: string;
  id?: string;
  key?: string;
  priority?: number;
}

export interface Context {
  configForms: { get(rowId: string): ConfigForm };
  locale: { subscribe(listener: () => void): Undo; getSnapshot(): { active: string } };
  sessions: { scope(sessionId: string): { get(name: "conversation"): { send(text: string): Promise<void> } } };
  slots: {
    entries(slot: string): { options: SlotOptions }[];
    inject(slot: string, start: () => Undo): Undo;
    register(options: SlotOptions, component: (props: any) => unknown): Undo;
    subscribe(slot: string, listener: () => void): Undo;
  };
  inject(services: string[], start: (ctx: Context) => void): unknown;
  plugin(plugin: object): unknown;
}

/** What each component is made from. */
export interface Page {
  ctx: Context;
  react: React;
  styles: string;
  useLanguage(): Language;
}

declare global {
  interface Window {
    __ModuleLoader__: {
      load(module: { id: string; factory(require: (name: "react") => React): { apply(ctx: Context): void } }): void;
    };
  }
}
