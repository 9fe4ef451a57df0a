/** @import { Template } from "../../../client/interpreter/interpreter.js" */
/** @import { Drawable } from "../update.js" */

/**
 * A card's program with `at`, the pointer of its source, on each node and tab. Our own programs come with it. The
 * host's have the shape of their source, so the pointers of the top nodes give all the others.
 * @param {Drawable & { tool: "card" }} drawable
 */
export function withPointers({ program, pointers }) {
  if (typeof program.v === "string") return program;

  /** @type {(part: Template, pointer: string) => Template} */
  const located = (part, pointer) => {
    /** @type {Template} */
    const copy = { ...part, at: pointer };
    for (const key of part.kind === "columns" ? ["columns"] : ["children", "tabs"]) {
      /** @type {Template[] | undefined} */
      const children = part[key];
      if (children) copy[key] = children.map((child, index) => located(child, `${pointer}/${key}/${index}`));
    }
    if (part.template) copy.template = located(part.template, `${pointer}/template`);
    return copy;
  };
  return {
    ...program,
    nodes: /** @type {Template[]} */ (program.nodes).map((node, at) => located(node, pointers[at])),
  };
}
