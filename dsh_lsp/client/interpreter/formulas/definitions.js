// The names and functions of a program. Each is compiled when it is first used.

import { fieldOf } from "../values.js";
import { compile } from "./code.js";

/** @import { Template } from "../interpreter.js" */
/** @import { Code, Linker } from "./code.js" */

export class Definition {
  /** @type {Code | undefined} */
  #code;
  #compile;

  /**
   * @param {string} name
   * @param {number} index its number in the program, under which a machine remembers its results
   * @param {() => Code} compileIt
   */
  constructor(name, index, compileIt) {
    this.name = name;
    this.index = index;
    this.#compile = compileIt;
  }

  get code() {
    return (this.#code ??= this.#compile());
  }
}

/** @implements {Linker} */
export class Definitions {
  /** @type {Map<string, Definition>} */
  #known = new Map();
  #program;

  /** @param {Template} program */
  constructor(program) {
    this.#program = program;
  }

  /**
   * A name that is not in the state is a `let`. In a draft it may be neither, and then has no value.
   * @param {string} name
   */
  name(name) {
    return this.#definition("let", name, () => compile(fieldOf(this.#program.let ?? {}, name) ?? null, [], this));
  }

  /** @type {(kind: "functions" | "library", name: string) => Definition} */
  function(kind, name) {
    return this.#definition(kind, name, () => {
      const { parameters, body } = /** @type {Template} */ (fieldOf(this.#program[kind], name));
      return compile(body, parameters, this);
    });
  }

  /** @type {(kind: string, name: string, compileIt: () => Code) => Definition} */
  #definition(kind, name, compileIt) {
    const key = `${kind} ${name}`;
    const definition = this.#known.get(key) ?? new Definition(name, this.#known.size, compileIt);
    this.#known.set(key, definition);
    return definition;
  }
}
