// The parts of DSH that the plugin uses, and the messages between it and its Python child (see ../__main__.py and ../plans.py).

export type Arguments = Record<string, unknown>;
export type Undo = () => unknown;

export interface Tool {
  name: string;
  parameters?: { properties?: object };
  execute(args: Arguments, execution: unknown): unknown;
  output: {
    render(args: Arguments, value: unknown): object[];
    presentationMeta?(args: Arguments, value: unknown): unknown;
  };
}

export interface Agent {
  ctx: Context;
}

export interface Context {
  agents: { list(): Agent[] };
  logger: { warn(message: string): void };
  registry: { values(): Iterable<{ name?: string; fibers: Iterable<{ config?: Record<string, unknown> }> }> };
  systemPrompt: { section(section: { name: string; order: number; text(context: { scope?: Agent }): string }): Undo };
  tools: { get(name: string, agent?: Agent): Tool | undefined; register(tool: Tool): Undo };
  effect(start: () => Undo): Undo;
  on(event: "tools/change", listener: () => void): Undo;
  on(event: "agent/created", listener: (event: { agent: Agent }) => unknown): Undo;
  on(event: "agent/pre-step", listener: (event: { agent: Agent; turn: number }, next: () => unknown) => unknown): Undo;
}

export interface Config {
  python?: string;
  timeoutMs?: number;
  repairs?: boolean;
  formulas?: boolean;
  warnings?: boolean;
}

export interface Greeting {
  section: string;
}

export interface Attempt {
  call: string | null;
  note: string;
  warnings: string;
}

export interface Plan {
  attempts: Attempt[];
  quotedAttempt: number | null;
  refusal: string;
}
