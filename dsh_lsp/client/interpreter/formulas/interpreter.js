// Our own programs, as `docs/program.md` describes them.

import { allNodes, controlsOfRow, controlsOutsideLists } from "../outline.js";
import { compile } from "./code.js";
import { Definitions } from "./definitions.js";
import { Machine } from "./machine.js";
import { prepareView } from "./views.js";

/** @import { View } from "../../view.js" */
/** @import { Interpreter, ListOutline, State, Template } from "../interpreter.js" */

/** @implements {Interpreter} */
export class FormulaInterpreter {
  isPlain = false;
  /** @type {Map<string, ListOutline>} */
  lists = new Map();
  /** How many steps the last view took. */
  steps = 0;
  #starts;
  #view;

  /** @param {Template} program */
  constructor(program) {
    if (!Array.isArray(program.nodes)) throw new TypeError("The program has no nodes.");
    const definitions = new Definitions(program);
    const { title, liveTitle = title, description, nodes, ask, submit, start = {} } = program;
    this.#view = prepareView({ title: liveTitle, description, nodes, ask, submit }, definitions);
    this.#starts = Object.entries(start).map(([id, value]) => ({ id, code: compile(value, [], definitions) }));
    const all = allNodes(nodes);
    this.controls = controlsOutsideLists(all);
    for (const list of all.filter(({ kind, id }) => kind === "list" && id !== undefined)) {
      const added = list.newRow && compile(list.newRow.value, [], definitions);
      /** @type {ListOutline["newRow"]} */
      const newRow = added && ((today) => new Machine(this.start(today), today).evaluate(added));
      this.lists.set(list.id, { controls: controlsOfRow(list), itemLabel: list.itemLabel, newRow });
    }
  }

  /** @type {(today: string) => State} */
  start(today) {
    const machine = new Machine(new Map(), today);
    return new Map(this.#starts.map(({ id, code }) => [id, machine.evaluate(code)]));
  }

  /** @type {(state: State, today: string) => View} */
  view(state, today) {
    const machine = new Machine(state, today);
    const view = this.#view(machine);
    this.steps = machine.steps;
    return view;
  }
}
