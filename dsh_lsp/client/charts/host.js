// The ways of the host's charts, which a plain card keeps.

import { LABEL_SIZE, widest } from "./labels.js";
import { rangeOf } from "./numbers.js";

/** @import { Notation } from "./types.js" */

// The host's chart is this many units wide by `height`, scaled to the space that it gets.
export const HOST_WIDTH = 320;
export const HOST_COLOURS = 6;
export const HOST_LABELS = 8;

const SMALLEST_LEGIBLE_SIZE = 9;
const GROUPED = new Intl.NumberFormat(undefined, { maximumFractionDigits: 2 });
const DOLLARS = new Intl.NumberFormat(undefined, { style: "currency", currency: "USD" });

/** @type {Record<string, Notation["format"]>} */
const FORMATS = {
  number: GROUPED.format,
  currency: DOLLARS.format,
  // The host does not multiply by 100.
  percent: (value) => `${Number(value.toFixed(1))}%`,
};

/**
 * An axis includes 0, ends exactly at the data's extremes, and is labelled at its quarters.
 * @type {(valueFormat?: string) => Notation}
 */
export function hostNotation(valueFormat = "number") {
  const format = FORMATS[valueFormat];
  return {
    unit: "",
    format,
    scale(values) {
      const extent = rangeOf([0, ...values]);
      const { min, max } = extent.min === extent.max ? { min: 0, max: 1 } : extent;
      const quarters = [0, 0.25, 0.5, 0.75, 1].map((share) => min * (1 - share) + max * share);
      return { min, max, ticks: quarters.map((value) => ({ value, label: format(value), bare: format(value) })) };
    },
  };
}

/**
 * Whether this many of the texts, side by side, overflow the host's picture even in the smallest legible type.
 * @type {(texts: string[], count: number) => boolean}
 */
export function isCrowdedInHost(texts, count) {
  return widest(texts) * (SMALLEST_LEGIBLE_SIZE / LABEL_SIZE) * count > HOST_WIDTH;
}

/** @type {(categories: string[]) => string[]} */
export function notesOnCategories(categories) {
  const every = Math.ceil(categories.length / HOST_LABELS);
  const labelled = categories.filter((_, at) => at % every === 0);
  const notes = [];
  if (every > 1) {
    const ordinal = ["second", "third", "fourth"][every - 2];
    const hidden = `${categories.length - labelled.length} of these ${categories.length} have none`;
    notes.push(`past ${HOST_LABELS} categories the host draws only every ${ordinal} label, so ${hidden}.`);
  }
  if (isCrowdedInHost(labelled, labelled.length)) {
    notes.push("the labels are too long for the host's picture, where they can overlap or be clipped.");
  }
  return notes;
}
