// The limits on working out formulas. They count work and do not time it, so both interpreters stop at the same point.

import { show } from "./values.js";

/** @import { Value } from "../../view.js" */

export const MAX_FIGURE_STEPS = 2_000_000;
export const MAX_STATE_STEPS = 4_000_000;
export const MAX_DEPTH = 100_000;
export const CALL_DEPTH = 20; // What a call of a card's own function adds to the depth.
const MAX_LIST = 100_000;
const MAX_TEXT = 20_000;
const CHARACTERS_PER_STEP = 16;

/** Thrown to end the figure that is being worked out, which then has no value. */
export const LIMIT_PASSED = new Error("A formula has passed a limit.");

/** Counts the steps of one state. */
export class Meter {
  steps = 0;
  /** The last that the present figure may take. */
  lastStep = MAX_FIGURE_STEPS;

  /** @param {number} steps */
  spend(steps) {
    this.steps += steps;
    if (this.steps > this.lastStep) throw LIMIT_PASSED;
  }

  /** @param {string} text */
  spendOnText(text) {
    this.spend(Math.floor(text.length / CHARACTERS_PER_STEP));
  }

  /**
   * Checks and counts a text that a formula has made.
   * @param {string} text
   */
  built(text) {
    if (text.length > MAX_TEXT) throw LIMIT_PASSED;
    this.spendOnText(text);
    return text;
  }

  /** @type {(items: Value[], separator: string) => string} */
  joined(items, separator) {
    this.spend(items.length);
    let text = "";
    for (let index = 0; index < items.length && text.length <= MAX_TEXT; index++) {
      text += index ? separator + show(items[index]) : show(items[index]);
    }
    return this.built(text);
  }

  /**
   * As a reader sees it. A list shows its items with commas between them.
   * @param {Value} value
   */
  textOf(value) {
    return Array.isArray(value) ? this.joined(value, ", ") : show(value);
  }

  /**
   * Counts a text that goes onto the card, where each character takes room.
   * @param {Value} value
   */
  shown(value) {
    const text = this.textOf(value);
    this.spend(text.length);
    return text;
  }
}

/** @param {number} size */
export function requireListSize(size) {
  if (size > MAX_LIST) throw LIMIT_PASSED;
}
