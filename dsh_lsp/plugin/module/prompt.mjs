// Our section of the system prompt. It takes the place of the card plugin's, which teaches a smaller language.

import { TOOL_NAMES } from "./offering.mjs";

/** @import { Agent, Context, Offer, Services, Undo } from "./types.d.ts" */

const OUR_SECTION = "dsh-lsp";
const CARD_PLUGIN_SECTION = "intelligent-ui";
const ORDER = 2400; // That of the card plugin's section.
const COMPILER_IS_DOWN = `Cards cannot be drawn just now. Answer in text, and do not call ${TOOL_NAMES.join(" or ")}.`;

/**
 * @param {Context} ctx
 * @param {Omit<Services, "turnOf"> & { offerTo(agent?: Agent): Offer | undefined }} services
 * @returns {Undo}
 */
export function writePrompt(ctx, { compiler, settings, storedCards, offerTo }) {
  // Without `interpolate: false`, two opening braces in a stored card's title would make every turn fail.
  const removeSection = ctx.systemPrompt.section({ name: OUR_SECTION, order: ORDER, text: "", interpolate: false });
  // A section's own text cannot wait for Python or for files, but this listener can.
  const stopListening = ctx.on("system-prompt/assemble", async (assembly, { agent, signal }, next) => {
    const write = (/** @type {string} */ name, /** @type {string} */ text) => {
      for (const section of assembly.sections) if (section.name === name) section.text = text;
    };
    const offer = offerTo(agent);
    if (!agent || !offer) return next();
    await compiler.start(signal);
    const { prompt, formulas, outputPolicy } = settings();
    const instructions = compiler.prompts?.[formulas ? "formulas" : "plain"]?.[outputPolicy];
    if (instructions) {
      const list = await storedCards.listFor(agent, signal).catch((error) => {
        signal?.throwIfAborted();
        ctx.logger.warn(`dsh-lsp: the stored cards could not be listed: ${error}`); // That must not cost the turn.
      });
      write(OUR_SECTION, [prompt && instructions, list].filter(Boolean).join("\n\n"));
      write(CARD_PLUGIN_SECTION, "");
    } else if (!offer.some(({ fallback }) => fallback)) {
      write(OUR_SECTION, COMPILER_IS_DOWN);
    }
    return next();
  });
  return () => {
    stopListening();
    removeSection();
  };
}
