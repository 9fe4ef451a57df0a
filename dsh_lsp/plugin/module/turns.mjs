// What an agent was warned of in its present turn, and which of its cards are drafts that wait for a correction.

/** @import { Agent, Context, Drawn } from "./types.d.ts" */

const MOST_WARNINGS_A_TURN = 2;

export class Turn {
  step = 0;
  /** @type {Set<string>} */
  #warnings = new Set();
  /** @type {{ callId: string, step: number, title: string, controls: string }[]} */
  #drafts = [];

  /** @param {number} number */
  constructor(number) {
    this.number = number;
  }

  /**
   * The id of the call that this card corrects, if there is one: a draft from an earlier step, with the same title or
   * else the same controls. In doubt both cards are drawn, so that none is lost.
   * @param {Drawn} drawn
   */
  takeDraftFor({ program, controlIds }) {
    const earlier = this.#drafts.filter(({ step }) => step < this.step);
    const draft =
      earlier.find(({ title }) => title === program.title) ??
      earlier.find(({ controls }) => controls && controls === controlIds.join());
    this.#drafts = this.#drafts.filter((other) => other !== draft);
    return draft?.callId;
  }

  /**
   * Warnings ask for another call, so they are rationed: a model that cannot mend a card must not loop.
   * @param {string} callId
   * @param {Drawn} drawn
   * @returns {string} Those to send, which make the card a draft.
   */
  warningsFor(callId, { program, controlIds, warnings }) {
    if (!warnings || this.#warnings.has(warnings) || this.#warnings.size >= MOST_WARNINGS_A_TURN) return "";
    this.#warnings.add(warnings);
    this.#drafts.push({ callId, step: this.step, title: program.title, controls: controlIds.join() });
    return warnings;
  }
}

/** @param {Context} ctx */
export function trackTurns(ctx) {
  /** @type {WeakMap<Agent, Turn>} */
  const turns = new WeakMap();
  const stop = ctx.on("agent/pre-step", ({ agent, turn: number }, next) => {
    const known = turns.get(agent);
    const turn = known?.number === number ? known : new Turn(number);
    turn.step += 1;
    turns.set(agent, turn);
    return next();
  });
  return { of: (/** @type {Agent} */ agent) => turns.get(agent) ?? new Turn(0), stop };
}
