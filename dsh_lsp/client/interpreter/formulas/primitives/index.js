// The functions that need code in both interpreters. Stored programs call them by name, so none may change or go.

import { floor } from "../numbers.js";
import { BOOLEAN, LIST, NUMBER, RECORD, TEXT } from "../values.js";
import * as dates from "./dates.js";
import * as figures from "./figures.js";
import * as interest from "./interest.js";
import * as lists from "./lists.js";

/** @import { Value } from "../../../view.js" */
/** @import { Meter } from "../steps.js" */
/**
 * @typedef {object} Primitive It has no value if an argument is of another type, or if its result is not finite.
 * @property {number[]} takes the types of each parameter. The last stands for any further arguments too.
 * @property {(machine: Meter & { today: string }, ...operands: any[]) => Value} work
 */

/** @type {(work: Primitive["work"], ...takes: number[]) => Primitive} */
const metered = (work, ...takes) => ({ work, takes });

/** @type {(work: (...operands: any[]) => Value, ...takes: number[]) => Primitive} */
const free = (work, ...takes) => ({ work: (_, ...operands) => work(...operands), takes });

/** @type {Record<string, Primitive>} */
export const PRIMITIVES = {
  round: free(figures.round, NUMBER, NUMBER),
  floor: free(floor, NUMBER),
  min: metered(lists.extreme(-1), NUMBER | TEXT | LIST),
  max: metered(lists.extreme(1), NUMBER | TEXT | LIST),
  sqrt: free(Math.sqrt, NUMBER),
  exp: free(Math.exp, NUMBER),
  ln: free(Math.log, NUMBER),
  sin: free(figures.sin, NUMBER),
  cos: free(figures.cos, NUMBER),
  atan2: free(figures.atan2, NUMBER, NUMBER),
  erfc: free(figures.erfc, NUMBER),

  seq: metered(lists.seq, NUMBER, NUMBER, NUMBER),
  count: metered(lists.count, LIST | TEXT),
  sum: metered(lists.total, LIST),
  product: metered(lists.product, LIST),
  sort: metered(lists.sort, LIST, NUMBER | TEXT),
  indexOf: metered(lists.indexOf, LIST | TEXT, NUMBER | TEXT | BOOLEAN | LIST | RECORD),
  join: metered(lists.join, LIST, TEXT),

  rate: metered(interest.rate, NUMBER, NUMBER, NUMBER, NUMBER),
  irr: metered(interest.irr, LIST),

  figure: metered(figures.figure, NUMBER, NUMBER, BOOLEAN, TEXT),
  significant: free(figures.significant, NUMBER, NUMBER),
  pad: free(figures.pad, NUMBER, NUMBER),
  number: metered(figures.number, NUMBER | TEXT),

  today: metered((machine) => machine.today),
  dateParts: free(dates.parts, TEXT),
  makeDate: free(dates.make, NUMBER, NUMBER, NUMBER),
  formatDate: metered(dates.formatted, TEXT, TEXT),
};
