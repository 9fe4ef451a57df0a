import type { Control, Item, Value, View } from "../view.js";

/** A part of a program, as it was stored. It may be damaged, so nothing is promised about its shape. */
export type Template = Record<string, any>;

/** A value for each control outside lists, and the rows of each list that has an id. */
export type State = Map<string, Value>;

export interface ListOutline {
  /** The controls of one row. */
  controls: Control[];
  itemLabel?: string;
  /** What an added row starts as. Only an editable list has it. */
  newRow?(today: string): Item;
}

/** Runs one program. */
export interface Interpreter {
  /** Whether it is a program of the host's, whose behaviour we keep. */
  isPlain: boolean;
  /** The controls outside lists, hidden or not, by id. Only their constant fields can be read. */
  controls: Map<string, Control>;
  lists: Map<string, ListOutline>;
  start(today: string): State;
  view(state: State, today: string): View;
}
