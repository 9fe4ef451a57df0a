// Which categories get a label below a plot. Each name matters, but of a long run of days a few will do.

import { HOST_LABELS } from "./host.js";
import { labelsBelow, LINE_HEIGHT, widest } from "./labels.js";

/** @import { Drawing } from "../dom.js" */

const FEW = 12;
const GAP = 4;
const GAP_IN_A_RUN = 12;
const WIDEST_IN_A_RUN = 90;
const ROUND_STRIDES = [1, 2, 3, 4, 5, 6, 10, 12, 20, 25, 30, 50, 60, 100, 120, 150, 200, 300];
const MOST_MEASURED = 40;

/**
 * @typedef {object} CategoryLabels
 * @property {number} leastWidth what all the categories need together
 * @property {number} overhang how far a label can stick out at either end
 * @property {(left: number, band: number, width: number) =>
 *   { height: number, draw: (at: number, top: number) => Drawing | false }} layOut takes where the first category
 *   starts, the width of each, and that of the whole picture
 */

/**
 * @param {string[]} categories
 * @param {{ isPlain: boolean, isOrdered: boolean }} chart the categories of a line are ordered, whatever their names
 * @param {number} room the width of the whole picture
 * @returns {CategoryLabels}
 */
export function categoryLabels(categories, { isPlain, isOrdered }, room) {
  const count = categories.length;
  if (isPlain) {
    const stride = Math.ceil(count / HOST_LABELS);
    return withStride(categories, Math.ceil(count / stride) * LINE_HEIGHT, 0, () => ({ stride, first: 0 }));
  }
  const isRun = count > FEW ? isOrdered || areNumbered(categories) : isOrdered && areNumbered(categories);
  if (!isRun) {
    const leastWidth = Math.min(count, FEW) * LINE_HEIGHT;
    return withStride(categories, leastWidth, 0, (band) => ({
      stride: Math.ceil(LINE_HEIGHT / band - 1e-9),
      first: 0,
    }));
  }
  // Measuring hundreds of labels on each redraw is slow, and the longest ones will do.
  const longest = categories.toSorted((a, b) => b.length - a.length).slice(0, MOST_MEASURED);
  const pitch = Math.min(widest(longest), WIDEST_IN_A_RUN, room / 3) + GAP_IN_A_RUN;
  const overhang = Math.max((pitch - GAP_IN_A_RUN - room / 2 / count) / 2 + 1, 0);
  return withStride(categories, pitch, overhang, (band) => {
    // With the least room, the first and the last are labelled.
    const stride = ROUND_STRIDES.find((each) => each < count && each * band >= pitch) ?? Math.max(count - 1, 1);
    return { stride, first: firstRoundOne(categories, stride) };
  });
}

/**
 * @type {(categories: string[], leastWidth: number, overhang: number,
 *   choose: (band: number) => { stride: number, first: number }) => CategoryLabels}
 */
function withStride(categories, leastWidth, overhang, choose) {
  return {
    leastWidth,
    overhang,
    layOut(left, band, width) {
      const { stride, first } = choose(band);
      const x = (/** @type {number} */ at) => left + band * (at + 0.5);
      const isLabelled = (/** @type {number} */ at) => at % stride === first;
      const roomAt = (/** @type {number} */ at) => Math.min(band * stride - GAP, 2 * (width - x(at)), 2 * x(at));
      const labels = labelsBelow(categories.flatMap((text, at) => (isLabelled(at) ? { text, room: roomAt(at) } : [])));
      return {
        height: labels.height,
        draw: (at, top) => isLabelled(at) && labels.draw((at - first) / stride, x(at), top),
      };
    },
  };
}

/**
 * Whether they differ only in their numbers, like "Day 1" and "Day 2". One may stand out, such as "Now".
 * @param {string[]} categories
 */
function areNumbered(categories) {
  const patterns = Map.groupBy(categories, (text) => text.replaceAll(/-?\d[\d.,]*/g, "0"));
  return [...patterns].some(([pattern, alike]) => pattern.includes("0") && alike.length >= categories.length - 1);
}

/**
 * Of years 1 to 30, the labels 5, 10, 15 read better than 1, 6, 11.
 * @type {(categories: string[], stride: number) => number}
 */
function firstRoundOne(categories, stride) {
  const numberIn = (/** @type {string | undefined} */ text) => Number(text?.match(/\d+/g)?.at(-1));
  const start = numberIn(categories[0]);
  const countsUp = numberIn(categories.at(-1)) === start + categories.length - 1;
  return countsUp && 2 * stride < categories.length ? (stride - (start % stride)) % stride : 0;
}
