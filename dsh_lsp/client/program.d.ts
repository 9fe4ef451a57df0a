// What the compiler emits for each tool.

export type Scalar = number | string | boolean;
export type Value = Scalar | undefined;

export type Expression =
  | { t: "lit"; v: Scalar }
  | { t: "ref"; name: string }
  | { t: "un"; op: "-" | "!"; a: Expression }
  | { t: "bin"; op: string; a: Expression; b: Expression }
  | { t: "and" | "or"; a: Expression; b: Expression }
  | { t: "cond"; c: Expression; a: Expression; b: Expression };

export interface RichText {
  parts: ({ k: "lit"; v: string } | { k: "expr"; e: Expression })[];
}

type Tone = "neutral" | "info" | "success" | "warn" | "error";
type Radius = "none" | "sm" | "md" | "lg" | "xl";
export type ValueFormat = "number" | "currency" | "percent";
export type Option = { value: string; label: RichText; description?: RichText };
export type Item = Record<string, Scalar>;
type Milestone = { label: RichText; description?: RichText; time?: RichText; state?: "done" | "current" | "pending" };
type Input<Initial> = { id: string; label?: RichText; required?: boolean; initial: Initial };

interface LayoutFields {
  section: { title?: RichText; description?: RichText; children: CardNode[] };
  box: { padding?: number; gap?: number; border?: boolean; radius?: Radius; background?: string; children: CardNode[] };
  row: { gap?: number; align?: string; wrap?: boolean; children: CardNode[] };
  grid: { columns: number; gap?: number; children: CardNode[] };
  columns: { gap?: number; columns: { children: CardNode[] }[] };
  tabs: { tabs: { label: RichText; children: CardNode[] }[] };
  list: { items: Item[]; template: CardNode; itemName: string; itemLabel?: string; gap?: number };
}

interface DisplayFields {
  heading: { text: RichText };
  text: { text: RichText };
  divider: object;
  callout: { text: RichText; tone?: Tone };
  badge: { text: RichText; tone?: Tone };
  stat: { label: RichText; value: RichText; hint?: RichText };
  progress: { value: number; label?: RichText };
  table: { columns: string[]; rows: RichText[][] };
  keyValue: { items: { label: RichText; value: RichText }[]; columns?: number };
  steps: { items: Milestone[] };
  timeline: { items: Milestone[] };
  codeblock: { code: string; language?: string; title?: RichText };
  quote: { text: RichText; cite?: RichText };
  image: { src: string; alt?: string; height?: number; radius?: Radius; fit?: string };
  link: { href: string; text: RichText };
}

interface ControlFields {
  slider: Input<number> & { min: number; max: number; step: number };
  number: Input<number> & { min?: number; max?: number; step?: number };
  stepper: Input<number> & { min: number; max: number; step: number };
  rating: Input<number> & { max: number };
  switch: Input<boolean>;
  checkbox: Input<boolean>;
  input: Input<string> & { placeholder?: string };
  textarea: Input<string> & { placeholder?: string; rows?: number };
  select: Input<string> & { options: Option[] };
  radio: Input<string> & { options: Option[] };
  choice: Input<string> & { options: Option[]; columns?: number };
  checklist: Input<string> & { options: Option[]; columns?: number };
}

export type CategoryChart = {
  chart: "bar" | "line" | "area" | "pie" | "donut";
  categories: string[];
  series: { name?: string; values: (number | RichText)[] }[];
};
export type ScatterChart = { chart: "scatter"; series: { name?: string; points: { x: number; y: number }[] }[] };
export type Heatmap = { chart: "heatmap"; categories: string[]; rows: { label: string; values: number[] }[] };

interface ChartFields {
  chart: { height?: number; valueFormat?: ValueFormat } & (CategoryChart | ScatterChart | Heatmap);
  sparkline: { values: (number | RichText)[]; height: number; tone?: Tone };
}

type Fields = LayoutFields & DisplayFields & ControlFields & ChartFields;
export type Kind = keyof Fields;
export type LayoutKind = keyof LayoutFields;
export type DisplayKind = keyof DisplayFields;
export type ControlKind = keyof ControlFields;
export type NodeOf<K extends Kind> = { [P in K]: { kind: P; visibleWhen?: Expression } & Fields[P] }[K];
export type CardNode = NodeOf<Kind>;
export type Control = NodeOf<ControlKind> | (NodeOf<"chart"> & CategoryChart & Input<string>);

export interface Card {
  title?: string;
  description?: RichText;
  ask?: { prompt: string };
  submit?: { label: string; allowNote: boolean; noteLabel?: string };
  nodes: CardNode[];
}

export interface Followup {
  hook: string;
  replies: string[];
}

// The host checks only `kind` and `src` of a board, so the other fields can hold any JSON.
export interface BoardOption {
  kind: "text" | "image" | "audio";
  src: string;
  id?: unknown;
  title?: unknown;
  description?: unknown;
  value?: unknown;
}

export interface Board {
  title?: unknown;
  subtitle?: unknown;
  noneLabel?: unknown;
  options: BoardOption[];
}

export interface Question {
  id: string;
  question: string;
  header?: string;
  options?: { label: string; description?: string }[];
  multiSelect?: boolean;
}

export interface Questions {
  questions: Question[];
}
