// Rows, tabs, questions and payloads have no ids that last while an author inserts, moves and rewords them. This gives
// them such ids, so that what the reader did to one stays with it.

/**
 * @typedef {Traits & { id: number, place: number | null }} Member `place` is null once it has left the sequence
 * @typedef {(thing: Traits & { place: number | null }) => string} Likeness equal for two things that count as the same
 */
/** @import { Traits } from "../../client/form/form.js" */
/** @import { Store } from "./store.js" */

// Something that was cut is often pasted back.
const MOST_ABSENT = 50;

export class Identities {
  /** @type {Map<string, Member[]>} */
  #sequences;
  #save;

  /**
   * @param {Store} store
   * @param {string} key
   */
  constructor(store, key) {
    this.#sequences = new Map(store.get(key) ?? []);
    this.#save = () => store.set(key, [...this.#sequences]);
  }

  /**
   * An id for each thing in today's version of a sequence. The first version gets 0, 1, 2 and so on.
   * @type {(sequence: string, things: Traits[]) => number[]}
   */
  of(sequence, things) {
    if (!things.length) return [];
    const known = this.#sequences.get(sequence) ?? [];
    const present = known.filter(({ place }) => place !== null);
    const sameLength = present.length === things.length;
    if (sameLength && present.every(({ whole }, place) => whole === things[place].whole)) {
      return present.map(({ id }) => id);
    }
    const matches = match(known, things, sameLength ? AFTER_REWORDING : AFTER_INSERTING);
    let lastId = known.reduce((highest, { id }) => Math.max(highest, id), -1);
    const members = things.map((thing, place) => ({ ...thing, place, id: matches[place]?.id ?? ++lastId }));
    const matched = new Set(matches);
    const absent = known.filter((member) => !matched.has(member)).map((member) => ({ ...member, place: null }));
    this.#sequences.set(sequence, [...members, ...absent.toSorted((a, b) => b.id - a.id).slice(0, MOST_ABSENT)]);
    this.#save();
    return members.map(({ id }) => id);
  }
}

/** @type {Likeness[]} From the surest to the least sure. */
const AFTER_INSERTING = [({ whole }) => whole, ({ name }) => name];
/** @type {Likeness[]} With as many things as before, a place tells something too. */
const AFTER_REWORDING = [({ place, whole }) => `${place} ${whole}`, ...AFTER_INSERTING, ({ place }) => `${place}`];

/** @type {(known: Member[], things: Traits[], likenesses: Likeness[]) => (Member | undefined)[]} */
function match(known, things, likenesses) {
  /** @type {(Member | undefined)[]} */
  let matches = things.map(() => undefined);
  for (const likeness of likenesses) {
    const taken = new Set(matches);
    const free = Map.groupBy(
      known.filter((member) => !taken.has(member)),
      likeness,
    );
    matches = matches.map((member, place) => member ?? free.get(likeness({ ...things[place], place }))?.shift());
  }
  return matches;
}
