// Stored cards: the list that the model sees, and a call that names one.

import { findCardFiles, readWithin } from "./card_files.mjs";

/** @import { Compiler } from "./compiler.mjs" */
/** @import { Agent, Arguments, CardFile, Context, Execution, FileContent, Outcome } from "./types.d.ts" */

const MOST_CARDS_DESCRIBED = 20;
const LONGEST_DESCRIPTIONS = 4000;
const LONGEST_NAMES = 1500;
const INTRODUCTION = `## Stored cards

These cards are ready and checked. Where one fits, show it by name and do not write your own: call the tool with \
\`{"card": NAME, "state": {ID: VALUE}}\`. \`state\` is optional, and gives the starting values that you know.
`;

export class StoredCards {
  #ctx;
  #compiler;
  /** @type {Map<string, { files: Record<string, FileContent>, summary?: string | null }>} By the card's file. */
  #summaries = new Map();
  /** @type {WeakMap<Agent, Set<unknown>>} */
  #loadedSkills = new WeakMap();

  /**
   * @param {Context} ctx
   * @param {Compiler} compiler
   */
  constructor(ctx, compiler) {
    this.#ctx = ctx;
    this.#compiler = compiler;
    this.stop = ctx.on("tools/result", ({ name, agent, arguments: args }, { isError }) => {
      if (name !== "skill" || isError || !agent) return;
      this.#loadedSkills.set(agent, new Set([...(this.#loadedSkills.get(agent) ?? []), args.name]));
    });
  }

  /**
   * For the system prompt. Empty if there are no cards.
   * @param {Agent} agent
   * @param {AbortSignal} [signal]
   */
  async listFor(agent, signal) {
    const cards = await findCardFiles(this.#ctx, agent, signal);
    const lines = [];
    const undescribed = [];
    let room = LONGEST_DESCRIPTIONS;
    for (const [index, card] of cards.entries()) {
      const summary = index < MOST_CARDS_DESCRIBED ? await this.#summaryOf(card, signal) : undefined;
      if (summary === null) continue;
      const line = summary && `- ${JSON.stringify(nameAmong(cards, card))}: ${summary}`;
      if (line && (room -= line.length) >= 0) lines.push(line);
      else undescribed.push(card);
    }
    if (undescribed.length) lines.push(`- Others: ${namesOf(undescribed, cards)}`);
    return lines.length ? [INTRODUCTION, ...lines].join("\n") : "";
  }

  /**
   * The files are read anew, so an edit takes effect at once.
   * @param {string} tool
   * @param {Arguments} args
   * @param {Execution} execution
   * @returns {Promise<Outcome | undefined>} Undefined if the compiler is down.
   */
  async outcomeOf(tool, args, { agent, signal }) {
    const allowed = ["card", "state", ...(tool === "ask_with_ui" ? ["ask"] : [])];
    const stray = Object.keys(args).find((key) => !allowed.includes(key));
    if (stray !== undefined) {
      return { refusal: `\`${stray}\` does not go with \`card\`. Starting values belong in \`state\`, by control id.` };
    }
    if (typeof (args.state ?? {}) !== "object" || Array.isArray(args.state)) {
      return { refusal: "`state` must be an object that gives starting values by control id." };
    }
    const cards = await findCardFiles(this.#ctx, agent, signal);
    const named = cards.filter(({ name, owner }) => args.card === name || args.card === `${owner}:${name}`);
    const ofLoadedSkills = named.filter(({ owner }) => this.#loadedSkills.get(agent)?.has(owner));
    const [card, rival] = ofLoadedSkills.length === 1 ? ofLoadedSkills : named;
    if (rival) return { refusal: `Several stored cards have that name. Give one of ${namesOf(named, cards)}.` };
    if (!card) {
      const valid = cards.filter((each) => this.#summaries.get(keyOf(each))?.summary !== null);
      const advice = valid.length ? `Give one of ${namesOf(valid, cards)}.` : "Give `spec` instead.";
      return { refusal: `No stored card has that name. ${advice}` };
    }

    const files = { [card.path]: await readWithin(card.root, card.path) };
    const { problem } = files[card.path];
    if (problem) {
      return { refusal: `The stored card \`${card.name}\` cannot be read: ${problem}. Do not mend it; tell the user.` };
    }
    const outcome = await this.#ask({ ask: "stored", tool, arguments: args }, card, files, signal);
    return outcome && { ...outcome, card: nameAmong(cards, card) };
  }

  /**
   * The prompt is made at every step, so a card is compiled again only when one of its files has changed.
   * @param {CardFile} card
   * @param {AbortSignal} [signal]
   * @returns {Promise<string | null | undefined>} Null if the file holds no sound card; undefined if Python did not say.
   */
  async #summaryOf(card, signal) {
    const known = this.#summaries.get(keyOf(card));
    const files = await readAll(card.root, known ? Object.keys(known.files) : [card.path]);
    if (known && JSON.stringify(known.files) === JSON.stringify(files)) return known.summary;
    const answer = files[card.path].problem
      ? { summary: null }
      : await this.#ask({ ask: "summary" }, card, files, signal);
    // A card that ran out of time is remembered too, or it would hold up every step.
    this.#summaries.set(keyOf(card), { files, summary: answer?.summary });
    return answer?.summary;
  }

  /**
   * Python reads nothing itself. It names a file that the card `use`s, and is asked again with that added to `files`.
   * This ends, because Python allows a card only so many files.
   * @param {object} request
   * @param {CardFile} card
   * @param {Record<string, FileContent>} files
   * @param {AbortSignal} [signal]
   */
  async #ask(request, { name, root, path }, files, signal) {
    for (;;) {
      const answer = await this.#compiler.ask({ ...request, name, path, files }, signal);
      if (!answer?.needs) return answer;
      files[answer.needs] = await readWithin(root, answer.needs);
    }
  }
}

/** @param {CardFile} card */
function keyOf({ root, path }) {
  return `${root}/${path}`;
}

/**
 * @param {string} root
 * @param {string[]} paths
 * @returns {Promise<Record<string, FileContent>>}
 */
async function readAll(root, paths) {
  return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await readWithin(root, path)])));
}

/**
 * A name that several cards share is written with its owner's, as in `payroll:pay`.
 * @param {CardFile[]} all
 * @param {CardFile} card
 */
function nameAmong(all, card) {
  return all.some((other) => other !== card && other.name === card.name) ? `${card.owner}:${card.name}` : card.name;
}

/**
 * @param {CardFile[]} cards
 * @param {CardFile[]} all
 */
function namesOf(cards, all) {
  const names = [];
  let room = LONGEST_NAMES;
  for (const card of cards) {
    const name = JSON.stringify(nameAmong(all, card));
    if ((room -= name.length + 2) < 0) return `${names.join(", ")} and ${cards.length - names.length} more`;
    names.push(name);
  }
  return names.join(", ");
}
