// What the modules of the charts hand to each other.

import type { Child, Drawing, Props } from "../dom.js";
import type { Words } from "../words.js";

export type Point = { x: number; y: number };
export type Size = { width: number; height: number };
export type Box = Point & Size;
export type Range = { min: number; max: number };

/** A tooltip, and the place that it is about. */
export type Found = Point & { text: string };

/** `null` is a gap. */
export type Values = (number | null)[];
/** A lone series needs no name. */
export type Series = { name: string; values: Values };
export type Threshold = { value: number; label?: string };

/** An axis: the numbers at its ends, and where it is labelled. `bare` is the label without its unit. */
export type Scale = Range & { ticks: { value: number; label: string; bare: string }[] };

/** How numbers are written, as values and along an axis. */
export interface Notation {
  unit: string;
  format(value: number): string;
  scale(values: number[], wish: { mostSteps: number; fromZero: boolean }): Scale;
}

/** What every type of chart is drawn with. */
export interface Look {
  /** A plain card's chart keeps the host's ticks, labels and colours, so that its author sees what readers get. */
  isPlain: boolean;
  notation: Notation;
  thresholds: Threshold[];
  words: Words;
  colour(index: number): Props;
  isSelectable: boolean;
  /** Wraps the marks of a category, which a reader can then select if the chart has an id. */
  group(category: string, props: Props, marks: Child[]): Drawing;
}

/** The size that a picture took, which may be more than it was offered, with any text to go above and below it. */
export type Painting = Size & { marks: Child[]; above?: Child; below?: Child };
export type Painter = (offered: Size) => Painting;

/** `key` holds the attributes of the swatch. */
export type LegendEntry = { key: Props; name: string; value?: string };

export interface Picture {
  legend: LegendEntry[];
  /** What the host would hide of this chart. */
  hostNotes: () => string[];
  /** `null` if there is nothing to draw. */
  paint: Painter | null;
}
