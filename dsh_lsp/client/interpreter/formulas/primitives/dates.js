// Primitives on dates. A date has no time, so no time zone can move it.

/** @import { Meter } from "../steps.js" */

const MILLISECONDS_PER_DAY = 86_400_000;
// Days are counted from 1 January of the year 1.
const ORDINAL_OF_1970 = 719_163;
const MONTHS = "January February March April May June July August September October November December".split(" ");

/**
 * `Date.UTC` would take the years up to 99 for 1900 and later.
 * @type {(year: number, monthIndex: number, day: number) => Date}
 */
function utcDate(year, monthIndex, day) {
  const date = new Date(0);
  date.setUTCFullYear(year, monthIndex, day);
  return date;
}

/** @param {Date} date */
const isInRange = (date) => date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999;

/** @param {string} text */
export function parts(text) {
  if (!/^\d{4}-\d\d-\d\d$/.test(text)) return null;
  const [year, month, day] = text.split("-").map(Number);
  const date = utcDate(year, month - 1, day);
  if (year < 1 || date.getUTCMonth() !== month - 1) return null;
  const ordinal = date.getTime() / MILLISECONDS_PER_DAY + ORDINAL_OF_1970;
  return { year, month, day, weekday: date.getUTCDay() || 7, ordinal };
}

/**
 * A month or a day that is out of its range runs over into the years or months around it.
 * @type {(year: number, month: number, day: number) => string | null}
 */
export function make(year, month, day) {
  const date = utcDate(year, Math.trunc(month) - 1, 1);
  if (!isInRange(date)) return null;
  date.setUTCDate(day);
  return isInRange(date) ? date.toISOString().slice(0, 10) : null;
}

/** @type {(meter: Meter, text: string, pattern: string) => string | null} */
export function formatted(meter, text, pattern) {
  const date = parts(text);
  if (!date) return null;
  const [YYYY, MM, DD] = text.split("-");
  const MMMM = MONTHS[date.month - 1];
  const texts = new Map(Object.entries({ YYYY, MMMM, MMM: MMMM.slice(0, 3), MM, M: date.month, DD, D: date.day }));
  /** A word such as `Due` stays as it is. @param {string} word */
  const filled = (word) => {
    const runs = word.match(/(.)\1*/g) ?? [];
    return runs.every((run) => texts.has(run)) ? runs.map((run) => texts.get(run)).join("") : word;
  };
  meter.spend(pattern.length);
  return meter.built(pattern.replace(/[A-Za-z]+/g, filled));
}
