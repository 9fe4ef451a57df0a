// The parts of DSH that the Node half uses, and its messages to and from Python (see ../requests.py).

import type { Compiler } from "./compiler.mjs";
import type { StoredCards } from "./stored_cards.mjs";
import type { Turn } from "./turns.mjs";

export type Arguments = Record<string, unknown>;
export type Undo = () => unknown;

// DSH

export interface Tool {
  name: string;
  description: string;
  parameters: { type?: string; properties?: object };
  isConcurrencySafe?(): boolean;
  execute(args: Arguments, execution: Execution): unknown;
  output: {
    schema: object;
    render(args: Arguments, value: any): { type: string; text?: string }[];
    presentationMeta?(args: Arguments, value: unknown): unknown;
  };
}

export interface Execution {
  name: string;
  arguments: Arguments;
  callId: string;
  agent: Agent;
  signal: AbortSignal;
}

export interface Agent {
  ctx: Context;
  session: { header: { cwd?: string; origin?: string } };
}

interface OptionalServices {
  clientModules: object;
  connection: {
    fetch: {
      register(route: { path: string; methods: string[]; requestBody: string; fetch(): Promise<Response> }): Undo;
    };
  };
  profileContext: { home: string };
  skills: { list(options: object): Promise<{ name: string; resourceBase?: { path?: string } }[]> };
  workingDirectory: { get(session: Agent["session"]): string | undefined };
}

interface Events {
  "agent/created"(): void;
  "agent/disposed"(): void;
  "agent/pre-step"(event: { agent: Agent; turn: number }, next: () => unknown): unknown;
  "system-prompt/assemble"(
    assembly: { sections: { name: string; text: string }[] },
    context: { agent?: Agent; signal?: AbortSignal },
    next: () => unknown,
  ): unknown;
  "tools/change"(): void;
  "tools/result"(execution: Execution, result: { isError: boolean }): void;
}

export interface Context {
  agents: { list(): Agent[] };
  logger: { warn(message: string): void };
  registry: { values(): Iterable<{ name?: string; fibers: Iterable<{ config?: Config }> }> };
  systemPrompt: { section(section: { name: string; order: number; text: string; interpolate: boolean }): Undo };
  tools: { get(name: string, agent?: Agent): Tool | undefined; register(tool: Tool): Undo };
  effect(start: () => Undo): Undo;
  get<Name extends keyof OptionalServices>(name: Name): OptionalServices[Name] | undefined;
  inject(names: (keyof OptionalServices)[], start: (ctx: OptionalServices) => void): { dispose(): unknown };
  on<Name extends keyof Events>(event: Name, listener: Events[Name]): Undo;
}

// The plugin

export interface Settings {
  imageHosts: string[];
  allowHttpImages: boolean;
  /** Undefined follows DSH. */
  language?: "zh" | "en";
  prompt: boolean;
  outputPolicy: "cards-first" | "balanced";
  repairs: boolean;
  formulas: boolean;
  warnings: boolean;
  timeoutMs: number;
}

/** As a user wrote it, and so of any type. */
export type Config = { [Key in keyof Settings]?: unknown } & { python?: string };

export interface Installation {
  packageName: string;
  isBundle: boolean;
  config: Config;
  startPython: StartPython;
}

export interface Services {
  compiler: Compiler;
  storedCards: StoredCards;
  settings(): Settings;
  turnOf(agent: Agent): Turn;
}

/** The tools that an agent gets, each with the card plugin's tool of that name if there is one. */
export type Offer = { name: string; fallback?: Tool }[];

export interface CardFolder {
  /** A skill's name, `working_folder` or `dsh_home`. */
  owner: string;
  /** The real path of the folder that nothing is read outside of. */
  root: string;
  /** From there to the cards. */
  prefix: string;
}

export interface CardFile extends Omit<CardFolder, "prefix"> {
  name: string;
  /** From the root, with forward slashes. */
  path: string;
}

// Python

export type StartPython = (listener: PythonListener) => Python;

export interface Python {
  send(line: string): void;
  stop(): void;
}

export interface PythonListener {
  onLine(line: string): void;
  onEnd(reason: string): void;
}

export type FileContent = { text?: string; problem?: string };

export interface Drawn {
  refusal?: undefined;
  program: { title: string; kind: string };
  controlIds: string[];
  defaultLabels: string[];
  repairs: string;
  warnings: string;
  /** The name of a stored card. */
  card?: string;
}

export type Outcome = Drawn | { refusal: string; program?: undefined };
