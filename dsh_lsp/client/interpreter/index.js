// Turns a program and a state into a view. Nothing in this folder uses the DOM, so it runs in Node too.

import { FormulaInterpreter } from "./formulas/interpreter.js";
import { PlainInterpreter } from "./plain/interpreter.js";

/** @import { Interpreter, Template } from "./interpreter.js" */

const OLDEST_HOST_VERSION = 2;
const NEWEST_HOST_VERSION = 7;

export class UnknownVersion extends Error {}

/**
 * Throws `UnknownVersion` for a program of a later release, and another error for one that is damaged.
 * @type {(program: Template) => Interpreter}
 */
export function interpreterOf(program) {
  const { v: version } = program;
  if (version === "dshx-1") return new FormulaInterpreter(program);
  if (Number.isInteger(version) && version >= OLDEST_HOST_VERSION && version <= NEWEST_HOST_VERSION) {
    return new PlainInterpreter(program);
  }
  if (version > NEWEST_HOST_VERSION || /^dshx-\d+$/.test(version)) throw new UnknownVersion(String(version));
  throw new TypeError("The program has no version.");
}
