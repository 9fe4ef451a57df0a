// Runs compiled formulas for one state of a card, on a stack of its own.

import { Op } from "./code.js";
import {
  CALL_DEPTH,
  LIMIT_PASSED,
  MAX_DEPTH,
  MAX_FIGURE_STEPS,
  MAX_STATE_STEPS,
  Meter,
  requireListSize,
} from "./steps.js";
import { setField, truthOf, typeOf } from "./values.js";

/** @import { Item, Value } from "../../view.js" */
/** @import { State } from "../interpreter.js" */
/** @import { Code } from "./code.js" */
/** @import { Definition } from "./definitions.js" */
/** @import { Primitive } from "./primitives/index.js" */
/**
 * @typedef {{ name: string, value: Value, outer: Locals } | null} Locals Those of the loops and lists around a figure.
 * @typedef {object} Frame An expression that waits for a name or a call to be worked out.
 * @property {Code} code
 * @property {number} next the instruction to go on with
 * @property {number} base where its variables start on the stack
 * @property {number} depth
 * @property {Definition | null} name the name that it waits for
 * @property {Map<Value, any> | null} results where the result of the call that it waits for is to be remembered
 * @property {Value} key and under what
 */

const { CONSTANT, VARIABLE, LOOP_VARIABLE, NAME, OPERATOR, PRIMITIVE, CALL, LIBRARY, LIST, RECORD, NOT } = Op;
const { NEGATE, JUMP, TEST, LOGICAL_LEFT, LOGICAL_RIGHT, FALLBACK } = Op;
const { START_ITEMS, START_ROUNDS, NEXT_ROUND, ADD_ITEM, RETURN } = Op;

/** It remembers the named values and the calls that it has worked out. */
export class Machine extends Meter {
  /** @type {(Value | undefined)[]} By the index of the definition. */
  #named = [];
  /** @type {Map<Value, any>[]} For each function, its results: by the first argument, then by the second, and so on. */
  #results = [];
  /** @type {Set<Definition>} A name that has passed a limit does so again at once, and spares the state's steps. */
  #failed = new Set();
  /** @type {any[]} */
  #stack = [null];
  /** @type {Frame[]} */
  #frames = [];

  /**
   * @param {State} state
   * @param {string} today
   */
  constructor(state, today) {
    super();
    this.state = state;
    this.today = today;
  }

  /**
   * Works out one figure. If that passes a limit, it has no value.
   * @type {(code: Code, locals?: Locals, asText?: boolean) => Value}
   */
  evaluate(code, locals = null, asText = false) {
    this.lastStep = Math.min(this.steps + MAX_FIGURE_STEPS, MAX_STATE_STEPS);
    try {
      this.spend(code.size);
      const value = this.#run(code, locals);
      return asText ? this.shown(value) : value;
    } catch (error) {
      if (error !== LIMIT_PASSED) throw error;
      for (const { name } of this.#frames.splice(0)) if (name) this.#failed.add(name);
      return null;
    }
  }

  /** @type {(code: Code, locals: Locals) => Value} */
  #run(code, locals) {
    const stack = this.#stack;
    const frames = this.#frames;
    let { instructions, height: depth } = code;
    let next = 0;
    let base = 0;
    let top = 0; // The first free place on the stack.
    while (top < code.slots) stack[top++] = null;

    for (;;) {
      const instruction = instructions[next++];
      const { detail } = instruction;
      // Only a name or a call that has yet to be worked out leaves the switch, having set these.
      let name = null;
      let results = null;
      let key = null;

      switch (instruction.op) {
        case CONSTANT:
          stack[top++] = detail;
          continue;
        case VARIABLE:
          stack[top++] = stack[base + instruction.slot];
          continue;
        case LOOP_VARIABLE:
          stack[top++] = frames.length === 0 ? valueOfLocal(locals, detail) : null;
          continue;
        case OPERATOR:
          top -= 1;
          stack[top - 1] = detail(this, stack[top - 1], stack[top]);
          continue;
        case NAME: {
          let value = this.#named[detail.index];
          if (value === undefined) value = this.#named[detail.index] = this.state.get(detail.name);
          if (value !== undefined) {
            stack[top++] = value;
            continue;
          }
          if (this.#failed.has(detail)) throw LIMIT_PASSED;
          name = detail;
          break;
        }
        case CALL: {
          results = this.#resultsOf(detail, top - instruction.count, top - 1);
          key = instruction.count > 0 ? stack[top - 1] : null;
          const known = results.get(key);
          if (known === undefined) break;
          top -= instruction.count;
          stack[top++] = known;
          continue;
        }
        case LIBRARY:
          break;
        case RETURN: {
          const value = stack[top - 1];
          const frame = frames.pop();
          if (!frame) return value;
          if (frame.name) this.#named[frame.name.index] = value;
          else frame.results?.set(frame.key, value);
          stack[base] = value;
          top = base + 1;
          ({ code, next, base, depth } = frame);
          instructions = code.instructions;
          continue;
        }
        case PRIMITIVE:
          top -= instruction.count;
          stack[top] = this.#apply(detail, stack.slice(top, top + instruction.count));
          top += 1;
          continue;
        case LIST:
          top -= instruction.count;
          stack[top] = stack.slice(top, top + instruction.count);
          top += 1;
          continue;
        case RECORD:
          top -= instruction.count;
          stack[top] = recordOf(detail, stack, top);
          top += 1;
          continue;
        case NOT: {
          const truth = truthOf(stack[top - 1]);
          stack[top - 1] = truth === null ? null : !truth;
          continue;
        }
        case NEGATE:
          stack[top - 1] = typeof stack[top - 1] === "number" ? -stack[top - 1] : null;
          continue;
        case JUMP:
          next = instruction.target.at;
          continue;
        case TEST: {
          const truth = truthOf(stack[--top]);
          if (!truth) next = (truth === null ? instruction.ifNone : instruction.target).at;
          continue;
        }
        case LOGICAL_LEFT:
          stack[top - 1] = truthOf(stack[top - 1]);
          if (stack[top - 1] === detail) next = instruction.target.at;
          continue;
        case LOGICAL_RIGHT: {
          // The right operand can settle the result too, even if the left one has no value.
          const truth = truthOf(stack[--top]);
          if (truth === detail || truth === null) stack[top - 1] = truth;
          continue;
        }
        case FALLBACK:
          if (stack[top - 1] === null) top -= 1;
          else next = instruction.target.at;
          continue;
        case START_ITEMS:
          stack[base + instruction.slot] = [];
          continue;
        case START_ROUNDS: {
          const list = stack[--top];
          if (Array.isArray(list)) this.spend(instruction.count * list.length);
          else next = instruction.ifNone.at;
          stack[base + instruction.slot] = list;
          stack[base + instruction.slot + 1] = 0;
          continue;
        }
        case NEXT_ROUND: {
          const at = base + instruction.slot;
          if (stack[at + 1] < stack[at].length) stack[at + 2] = stack[at][stack[at + 1]++];
          else next = instruction.target.at;
          continue;
        }
        case ADD_ITEM:
          requireListSize(stack[base + instruction.slot].push(stack[--top]));
          next = instruction.target.at;
          continue;
      }

      // The arguments on the stack become the first variables of the definition.
      frames.push({ code, next, base, depth, name, results, key });
      code = detail.code;
      this.spend(code.size);
      depth += code.height + (results ? CALL_DEPTH : 0);
      if (depth > MAX_DEPTH) throw LIMIT_PASSED;
      instructions = code.instructions;
      next = 0;
      base = top - instruction.count;
      while (top < base + code.slots) stack[top++] = null;
    }
  }

  /**
   * A function's results for the arguments that are in this part of the stack, by its last argument.
   * @type {(definition: Definition, from: number, to: number) => Map<Value, any>}
   */
  #resultsOf({ index }, from, to) {
    let results = (this.#results[index] ??= new Map());
    for (let at = from; at < to; at++) {
      let inner = results.get(this.#stack[at]);
      if (!inner) results.set(this.#stack[at], (inner = new Map()));
      results = inner;
    }
    return results;
  }

  /** @type {(primitive: Primitive, operands: Value[]) => Value} */
  #apply({ takes, work }, operands) {
    for (let index = 0; index < operands.length; index++) {
      if (!(typeOf(operands[index]) & takes[Math.min(index, takes.length - 1)])) return null;
    }
    const result = work(this, ...operands);
    return typeof result === "number" && !Number.isFinite(result) ? null : result;
  }
}

/** @type {(locals: Locals, name: string) => Value} */
function valueOfLocal(locals, name) {
  while (locals && locals.name !== name) locals = locals.outer;
  return locals && locals.value;
}

/** @type {(keys: string[], stack: Value[], from: number) => Item} */
function recordOf(keys, stack, from) {
  /** @type {Item} */
  const record = {};
  for (let index = 0; index < keys.length; index++) setField(record, keys[index], stack[from + index]);
  return record;
}
