// Turns a stored expression into instructions for the machine's stack. Formulas can nest and recurse more deeply than
// a browser's own stack allows, so neither this nor the machine recurses.

import { OPERATORS } from "./operators.js";
import { PRIMITIVES } from "./primitives/index.js";

/** What an instruction does. Those that jump go to `target`, and those that use a variable find it at `slot`. */
export const Op = Object.freeze({
  CONSTANT: 0,
  VARIABLE: 1, // A parameter, or the variable of a comprehension.
  LOOP_VARIABLE: 2, // That of a loop or a list of the templates, by name.
  NAME: 3,
  OPERATOR: 4,
  PRIMITIVE: 5, // This and the next four take `count` operands.
  CALL: 6,
  LIBRARY: 7,
  LIST: 8,
  RECORD: 9,
  NOT: 10,
  NEGATE: 11,
  JUMP: 12,
  TEST: 13, // Goes on if the value is true, jumps if it is false, and goes to `ifNone` if there is none.
  LOGICAL_LEFT: 14, // Jumps if the left operand settles the result.
  LOGICAL_RIGHT: 15,
  FALLBACK: 16, // Jumps if there is a value.
  START_ITEMS: 17,
  START_ROUNDS: 18, // Keeps a list at `slot`, the index after it, and the variable after that.
  NEXT_ROUND: 19,
  ADD_ITEM: 20,
  RETURN: 21,
});

/**
 * @typedef {{ at: number }} Label A place among the instructions, which is known once they have been written that far.
 * @typedef {{ op: number, detail: any, count: number, slot: number, target: Label, ifNone: Label }} Instruction
 * @typedef {{ name: string, slot: number, outer: Scope } | null} Scope
 * @typedef {object} Code
 * @property {Instruction[]} instructions
 * @property {number} size how many terms it has, which is its cost in steps
 * @property {number} height
 * @property {number} slots how many variables it needs, its parameters first
 * @typedef {{ name(name: string): object, function(kind: "functions" | "library", name: string): object }} Linker
 */

/** @type {Label} */
const NOWHERE = { at: -1 };

/**
 * Throws if the expression is damaged.
 * @type {(expression: unknown, parameters: string[], linker: Linker) => Code}
 */
export function compile(expression, parameters, linker) {
  return new Compiler(linker).compile(expression, parameters);
}

/** @type {(expression: any) => unknown[]} */
function operandsOf(expression) {
  if (!Array.isArray(expression) || ["name", "local", "data"].includes(expression[0])) return [];
  if (expression[0] === "record") return expression.filter((_, index) => index > 0 && index % 2 === 0);
  return expression.slice(["call", "library", "for"].includes(expression[0]) ? 2 : 1);
}

/** @param {unknown} expression */
function measure(expression) {
  let [size, height] = [0, 0];
  for (let level = [expression]; level.length > 0; level = level.flatMap(operandsOf)) {
    size += level.length;
    height += 1;
  }
  return { size, height };
}

/** @typedef {() => Task[] | void} Task Writes an instruction, or gives the tasks that are to take its place. */

class Compiler {
  /** @type {Instruction[]} */
  #instructions = [];
  #slots = 0;
  #linker;

  /** @param {Linker} linker */
  constructor(linker) {
    this.#linker = linker;
  }

  /** @type {(expression: unknown, parameters: string[]) => Code} */
  compile(expression, parameters) {
    /** @type {Scope} */
    let scope = null;
    for (const name of parameters) scope = { name, slot: this.#slots++, outer: scope };
    const tasks = [this.#write(Op.RETURN), this.#expression(expression, scope)];
    for (let task = tasks.pop(); task; task = tasks.pop()) {
      for (const next of task()?.reverse() ?? []) tasks.push(next);
    }
    return { instructions: this.#instructions, slots: this.#slots, ...measure(expression) };
  }

  /** @type {(op: number, fields?: Partial<Instruction>) => Task} */
  #write(op, { detail = null, count = 0, slot = 0, target = NOWHERE, ifNone = NOWHERE } = {}) {
    return () => void this.#instructions.push({ op, detail, count, slot, target, ifNone });
  }

  /** @type {(label: Label) => Task} */
  #mark(label) {
    return () => void (label.at = this.#instructions.length);
  }

  /** @type {(expression: unknown, scope: Scope) => Task} */
  #expression(expression, scope) {
    return () => {
      if (Array.isArray(expression)) return this.#operation(expression, scope);
      if (expression !== null && !["number", "string", "boolean"].includes(typeof expression)) throw damaged();
      return [this.#write(Op.CONSTANT, { detail: expression })];
    };
  }

  /** @type {(expression: any[], scope: Scope) => Task[]} */
  #operation(expression, scope) {
    const [name, subject] = expression;
    const operands = operandsOf(expression).map((operand) => this.#expression(operand, scope));
    const count = operands.length;
    /** @type {(op: number, detail?: unknown) => Task[]} */
    const applied = (op, detail) => [...operands, this.#write(op, { detail, count })];
    const expected = name === "?:" ? 3 : name === "!" || name === "neg" ? 1 : /^\W/.test(name) ? 2 : count;
    if (count !== expected) throw damaged();
    const [first, second, third] = operands;
    const end = { at: 0 };
    switch (name) {
      case "data":
        return applied(Op.CONSTANT, subject);
      case "name":
        return applied(Op.NAME, this.#linker.name(subject));
      case "local":
        return [this.#local(subject, scope)];
      case "list":
        return applied(Op.LIST);
      case "record":
        return applied(
          Op.RECORD,
          expression.filter((_, index) => index % 2),
        );
      case "call":
        return applied(Op.CALL, this.#linker.function("functions", subject));
      case "library":
        return applied(Op.LIBRARY, this.#linker.function("library", subject));
      case "!":
        return applied(Op.NOT);
      case "neg":
        return applied(Op.NEGATE);
      case "each":
        return this.#comprehension(subject, expression.slice(2), scope);
      case "?:":
        return this.#conditional(first, second, third);
      case "??":
        return [first, this.#write(Op.FALLBACK, { target: end }), second, this.#mark(end)];
      case "&&":
      case "||": {
        const detail = name === "||"; // The truth that settles the result.
        const left = this.#write(Op.LOGICAL_LEFT, { detail, target: end });
        return [first, left, second, this.#write(Op.LOGICAL_RIGHT, { detail }), this.#mark(end)];
      }
    }
    if (Object.hasOwn(OPERATORS, name)) return applied(Op.OPERATOR, OPERATORS[name]);
    if (Object.hasOwn(PRIMITIVES, name)) return applied(Op.PRIMITIVE, PRIMITIVES[name]);
    throw damaged();
  }

  /** @type {(name: string, scope: Scope) => Task} */
  #local(name, scope) {
    while (scope && scope.name !== name) scope = scope.outer;
    return scope ? this.#write(Op.VARIABLE, { slot: scope.slot }) : this.#write(Op.LOOP_VARIABLE, { detail: name });
  }

  /** @type {(test: Task, ifTrue: Task, ifFalse: Task) => Task[]} */
  #conditional(test, ifTrue, ifFalse) {
    const [otherwise, ifNone, end] = [{ at: 0 }, { at: 0 }, { at: 0 }];
    const leave = this.#write(Op.JUMP, { target: end });
    return [
      ...[test, this.#write(Op.TEST, { target: otherwise, ifNone }), ifTrue, leave],
      ...[this.#mark(otherwise), ifFalse, leave],
      ...[this.#mark(ifNone), this.#write(Op.CONSTANT), this.#mark(end)],
    ];
  }

  /**
   * It has no value if one of its lists or tests has none. Each round costs the terms that it repeats.
   * @type {(item: unknown, clauses: any[][], scope: Scope) => Task[]}
   */
  #comprehension(item, clauses, scope) {
    const [done, ifNone, end] = [{ at: 0 }, { at: 0 }, { at: 0 }];
    const items = this.#slots++;
    const tasks = [this.#write(Op.START_ITEMS, { slot: items })];
    let cost = clauses.reduce((sum, clause) => sum + measure(clause).size, 1 + measure(item).size);
    let nextRound = done;
    for (const clause of clauses) {
      cost -= measure(clause).size;
      tasks.push(this.#expression(clause.at(-1), scope));
      if (clause[0] === "for") {
        const [slot, round] = [this.#slots, { at: 0 }];
        this.#slots += 3;
        tasks.push(this.#write(Op.START_ROUNDS, { slot, count: cost, ifNone }), this.#mark(round));
        tasks.push(this.#write(Op.NEXT_ROUND, { slot, target: nextRound }));
        nextRound = round;
        scope = { name: clause[1], slot: slot + 2, outer: scope };
      } else {
        tasks.push(this.#write(Op.TEST, { target: nextRound, ifNone }));
      }
    }
    return [
      ...[...tasks, this.#expression(item, scope), this.#write(Op.ADD_ITEM, { slot: items, target: nextRound })],
      ...[this.#mark(done), this.#write(Op.VARIABLE, { slot: items }), this.#write(Op.JUMP, { target: end })],
      ...[this.#mark(ifNone), this.#write(Op.CONSTANT), this.#mark(end)],
    ];
  }
}

const damaged = () => new TypeError("An expression of the program is damaged.");
