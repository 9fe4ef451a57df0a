// A view is a card at one state, with every expression worked out. Both kinds of program give one, and only views are
// drawn. A field whose expression has no value is absent.

import type { ORIGIN } from "./interpreter/origin.js";

export type Scalar = number | string | boolean;
/** `null` is no value. */
export type Value = Scalar | null | Value[] | { [field: string]: Value };
export type Item = Record<string, Value>;

/**
 * The author's text and the results of expressions, in turn. Results are at the odd indexes, and are never markup.
 * Text without expressions may be one string.
 */
export type RichText = string[] | string;

type Tone = "neutral" | "info" | "success" | "warn" | "error";
type Radius = "none" | "sm" | "md" | "lg" | "xl";
export type ValueFormat = "number" | "currency" | "percent";
export type Option = { value: string | number; label: RichText; description?: RichText };
type Milestone = { label: RichText; description?: RichText; time?: RichText; state?: "done" | "current" | "pending" };
type Input = { id: string; label?: RichText; required?: boolean; value?: Scalar | null };

interface LayoutFields {
  section: { title?: RichText; description?: RichText; children: CardNode[] };
  box: { padding?: number; gap?: number; border?: boolean; radius?: Radius; background?: string; children: CardNode[] };
  row: { gap?: number; align?: string; wrap?: boolean; children: CardNode[] };
  grid: { columns?: number; gap?: number; children: CardNode[] };
  columns: { gap?: number; columns: { children: CardNode[] }[] };
  tabs: { tabs: { label: RichText; children: CardNode[]; at?: string }[] };
  list: {
    id?: string;
    items: Item[];
    /** One for each item, or `null` where the row is hidden. */
    rows: (CardNode | null)[];
    itemLabel?: string;
    gap?: number;
    editable?: boolean;
    columns?: string[];
  };
}

interface DisplayFields {
  heading: { text: RichText };
  text: { text: RichText };
  divider: object;
  callout: { text: RichText; tone?: Tone };
  badge: { text: RichText; tone?: Tone };
  stat: { label: RichText; value: RichText; hint?: RichText };
  progress: { value?: number; label?: RichText };
  table: { columns: string[]; rows: RichText[][]; highlight?: number };
  keyValue: { items: { label: RichText; value: RichText }[]; columns?: number };
  steps: { items: Milestone[] };
  timeline: { items: Milestone[] };
  codeblock: { code: string; language?: string; title?: RichText };
  quote: { text: RichText; cite?: RichText };
  image: { src: string; alt?: string; height?: number; radius?: Radius; fit?: string };
  link: { href: string; text: RichText };
}

interface ControlFields {
  slider: Input & { min: number; max: number; step: number; unit?: string };
  number: Input & { min?: number; max?: number; step?: number; unit?: string };
  stepper: Input & { min: number; max: number; step: number; unit?: string };
  rating: Input & { max: number };
  date: Input & { min?: string; max?: string };
  switch: Input;
  checkbox: Input;
  input: Input & { placeholder?: string };
  textarea: Input & { placeholder?: string; rows?: number };
  select: Input & { options: Option[] };
  radio: Input & { options: Option[] };
  choice: Input & { options: Option[]; columns?: number };
  checklist: Input & { options: Option[]; columns?: number };
}

export type CategoryChart = {
  chart: "bar" | "line" | "area" | "pie" | "donut";
  categories: string[];
  series: { name?: string; values: (number | null)[] }[];
};
export type ScatterChart = { chart: "scatter"; series: { name?: string; points: { x?: number; y?: number }[] }[] };
export type Heatmap = { chart: "heatmap"; categories: string[]; rows: { label: string; values: (number | null)[] }[] };

interface ChartFields {
  chart: {
    height?: number;
    valueFormat?: ValueFormat;
    unit?: string;
    stacked?: boolean;
    joined?: boolean;
    lines?: { value?: number; label?: string }[];
    xLabel?: string;
    yLabel?: string;
  } & (CategoryChart | ScatterChart | Heatmap);
  sparkline: { values: (number | null)[]; height?: number; tone?: Tone };
}

interface NodeFields {
  /** The pointer of the node's source. Only a preview has it. */
  at?: string;
  /** Some of the node's rows, points or children were left out at a limit. */
  isCut?: boolean;
  [ORIGIN]: { template: object; index: number };
}

type Fields = LayoutFields & DisplayFields & ControlFields & ChartFields;
export type Kind = keyof Fields;
export type LayoutKind = keyof LayoutFields;
export type DisplayKind = keyof DisplayFields;
export type ControlKind = keyof ControlFields;
export type NodeOf<K extends Kind> = { [P in K]: { kind: P } & NodeFields & Fields[P] }[K];
export type CardNode = NodeOf<Kind>;
export type Control = NodeOf<ControlKind> | (NodeOf<"chart"> & CategoryChart & Input);

export interface View {
  title?: string;
  description?: RichText;
  nodes: CardNode[];
  ask?: { prompt?: string; results?: { label: string; value: string }[] };
  submit?: { label?: string; allowNote?: boolean; noteLabel?: string };
  isCut?: boolean;
}
