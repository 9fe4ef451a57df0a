// Loops can make a view far larger than a page can lay out. So drawing has a budget, in which a character costs 1.

/** @import { CardNode } from "../view.js" */

// It holds a list of 600 rows with 12 cells each.
const BUDGET = 1_200_000;
const NODE = 100;
const CHART = 4_000;
const ITEM = 10;
// Markup makes elements, which cost more than text does.
const MARKUP_CHARACTER = 20;

export class Room {
  #left = BUDGET;

  get isFull() {
    return this.#left < 0;
  }

  /**
   * Takes the room for a node, but not for the nodes in it. False if there was too little.
   * @param {CardNode} node
   */
  take(node) {
    if (!this.isFull) this.#left -= node.kind === "chart" || node.kind === "sparkline" ? CHART : NODE;
    if (node.kind !== "list") this.#takeFor(node);
    return !this.isFull;
  }

  /** @param {unknown} part */
  #takeFor(part) {
    if (this.isFull) return;
    if (typeof part === "string") {
      this.#left -= part.length + MARKUP_CHARACTER * (part.match(/[*`[]/g)?.length ?? 0);
    } else if (typeof part === "object" && part !== null) {
      if (Array.isArray(part)) this.#left -= ITEM * part.length;
      for (const [key, member] of Object.entries(part)) if (!NOT_DRAWN_HERE.has(key)) this.#takeFor(member);
    }
  }
}

const NOT_DRAWN_HERE = new Set(["children", "at", "kind", "id"]);
