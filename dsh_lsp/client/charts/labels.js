// Labels that stay whole and legible in little room: on several lines, on end, and only at last cut short.

import { h } from "../dom.js";

/** @import { Drawing, Props } from "../dom.js" */
/** @typedef {{ text: string, room: number }} Label */

export const LABEL_SIZE = 11;
export const LINE_HEIGHT = 14;

const MOST_LINES = 3;
const LONGEST_ON_END = 150;
// What a line is not broken within: a word, or else one character. If it can, a figure keeps its Chinese unit (13日).
const WORDS = /(?:[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}/_-]+[/_-]?|.)\s*/gsu;
const FIGURES_AND_WORDS = new RegExp(`\\d+\\p{sc=Han}\\s*|${WORDS.source}`, WORDS.flags);

/** @type {OffscreenCanvasRenderingContext2D | undefined} */
let sharedRuler;

function ruler() {
  if (!sharedRuler) {
    sharedRuler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
    sharedRuler.font = `${LABEL_SIZE}px sans-serif`;
  }
  return sharedRuler;
}

/**
 * A chart inherits its font from the page that it is in, so this is called before each one is laid out.
 * @param {Element} element
 */
export function measureWithFontOf(element) {
  ruler().font = `${LABEL_SIZE}px ${getComputedStyle(element).fontFamily}`;
}

/** @param {string} text */
export const textWidth = (text) => ruler().measureText(text).width;

/** @param {string[]} texts */
export const widest = (texts) => texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);

/**
 * The labels under a plot, all laid out in one way. `draw` takes a label's index, its middle and its top.
 * @type {(labels: Label[]) => { height: number, draw: (index: number, x: number, top: number) => Drawing }}
 */
export function labelsBelow(labels) {
  const wrapped = labels.map(({ text, room }) => wrap(text, room));
  if (wrapped.every((lines) => lines !== null)) {
    return {
      height: Math.max(1, ...wrapped.map((lines) => lines.length)) * LINE_HEIGHT,
      draw: (index, x, top) => drawLines(wrapped[index], x, top, { class: "category" }),
    };
  }
  const texts = labels.map(({ text }) => text);
  const shown = shortened(texts, LONGEST_ON_END);
  return {
    height: widest(shown) + 6,
    draw: (index, x, top) =>
      h("text", { class: "category on-end", x, y: top + 2, ...wholeInTip(texts[index], shown[index]) }, shown[index]),
  };
}

/**
 * The labels to the left of a plot's rows. `draw` takes a label's index, its right end and its middle.
 * @type {(texts: string[], room: number) =>
 *   { width: number, height: number, draw: (index: number, x: number, y: number) => Drawing }}
 */
export function labelsBeside(texts, room) {
  const cut = shortened(texts, room);
  const wrapped = texts.map((text, index) => wrap(text, room) ?? [cut[index]]);
  return {
    width: widest(wrapped.flat()),
    height: Math.max(1, ...wrapped.map((lines) => lines.length)) * LINE_HEIGHT,
    draw(index, x, y) {
      const lines = wrapped[index];
      const props = { class: "row-label", ...wholeInTip(texts[index], lines.join("")) };
      return drawLines(lines, x, y - (lines.length * LINE_HEIGHT) / 2, props);
    },
  };
}

/** @type {(whole: string, shown: string) => Props} */
const wholeInTip = (whole, shown) => ({ "data-tip": shown !== whole && whole });

/** @type {(lines: string[], x: number, top: number, props: Props) => Drawing} */
function drawLines(lines, x, top, props) {
  const spans = lines.map((line, index) => h("tspan", { x, y: top + (index + 0.5) * LINE_HEIGHT }, line));
  return h("text", props, spans);
}

/**
 * The lines of a text, or null if it takes too many or has a word that is wider than the room.
 * @type {(text: string, room: number) => string[] | null}
 */
function wrap(text, room) {
  return fill(text.match(FIGURES_AND_WORDS) ?? [], room) ?? fill(text.match(WORDS) ?? [], room);
}

/** @type {(pieces: string[], room: number) => string[] | null} */
function fill(pieces, room) {
  const fits = (/** @type {string} */ line) => textWidth(line.trimEnd()) <= room;
  const lines = [""];
  for (const piece of pieces) {
    if (fits(lines[lines.length - 1] + piece)) lines[lines.length - 1] += piece;
    else if (fits(piece) && lines.length < MOST_LINES) lines.push(piece);
    else return null;
  }
  return lines;
}

/**
 * Each text cut to the room, in such a way that those that differ still do.
 * @type {(texts: string[], room: number) => string[]}
 */
function shortened(texts, room) {
  const distinct = [...new Set(texts)];
  const lookalikes = Map.groupBy(distinct, (text) => withoutMiddle(text, room));
  const cuts = new Map(
    [...lookalikes].flatMap(([cut, group]) =>
      group.map((text) => [text, group.length === 1 ? cut : withoutMiddle(fromDifference(text, group), room)]),
    ),
  );
  return new Set(cuts.values()).size === distinct.length ? texts.map((text) => cuts.get(text) ?? text) : texts;
}

/** @param {string} text */
const charactersOf = (text) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);

/** @type {(text: string, room: number) => string} */
function withoutMiddle(text, room) {
  if (textWidth(text) <= room) return text;
  const characters = charactersOf(text);
  const ends = (/** @type {number} */ n) => `${characters.slice(0, n).join("")}…${characters.slice(-n).join("")}`;
  let kept = 1;
  while (textWidth(ends(kept + 1)) <= room) kept += 1;
  return ends(kept);
}

/** @type {(text: string, group: string[]) => string} */
function fromDifference(text, group) {
  const characters = charactersOf(text);
  const others = group.map(charactersOf);
  const first = characters.findIndex((character, index) => others.some((other) => other[index] !== character));
  return `…${characters.slice(first).join("")}`;
}
