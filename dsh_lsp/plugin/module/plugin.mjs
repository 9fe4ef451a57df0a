// The plugin's Node half, for the bundle and for the row of `dsh-lsp plugin install`. If both are installed, only the
// bundle offers the tools, and the row takes over when the bundle is switched off.

import { serveBrowserFiles } from "./browser_files.mjs";
import { Compiler } from "./compiler.mjs";
import { offerTools } from "./offering.mjs";
import { writePrompt } from "./prompt.mjs";
import { settingsOf } from "./settings.mjs";
import { StoredCards } from "./stored_cards.mjs";
import { cardTool } from "./tools.mjs";
import { trackTurns } from "./turns.mjs";

/** @import { Context, Installation, Undo } from "./types.d.ts" */
/** @typedef {Installation & { update(): void }} Member */

export const inject = ["tools", "systemPrompt", "agents"];

/** @type {any} */
const sharedByCopies = globalThis;
/**
 * The installations that are running, the leading one first. They are separate copies of this module.
 * @type {Member[]}
 */
const members = (sharedByCopies[Symbol.for("dsh-lsp.installations")] ??= []);

/**
 * @param {Context} ctx
 * @param {Installation} installation
 */
export function activate(ctx, installation) {
  serveBrowserFiles(ctx, installation.packageName);
  /** @type {Undo | undefined} */
  let stopLeading;
  /** @type {Member} */
  const member = {
    ...installation,
    update() {
      if (members[0] === member) {
        stopLeading ??= lead(ctx, installation);
      } else {
        stopLeading?.();
        stopLeading = undefined;
      }
    },
  };
  ctx.effect(() => {
    members.splice(installation.isBundle ? 0 : members.length, 0, member);
    for (const each of members.toReversed()) each.update(); // The old leader withdraws its tools first.
    return () => {
      members.splice(members.indexOf(member), 1);
      member.update();
      members[0]?.update();
    };
  });
}

/**
 * @param {Context} ctx
 * @param {Installation} installation
 * @returns {Undo}
 */
function lead(ctx, { startPython }) {
  const warn = (/** @type {string} */ message) => ctx.logger.warn(`dsh-lsp: ${message}`);
  const settings = () =>
    settingsOf(
      ctx,
      members.map(({ config }) => config),
    );
  const compiler = new Compiler(startPython, settings, warn);
  const storedCards = new StoredCards(ctx, compiler);
  const turns = trackTurns(ctx);
  const offering = offerTools(ctx, {
    makeTool: (name, fallback) => cardTool(name, fallback, { compiler, settings, storedCards, turnOf: turns.of }),
    onOffer: () => void compiler.start(),
  });
  const stopWritingPrompt = writePrompt(ctx, { compiler, settings, storedCards, offerTo: offering.to });
  return () => {
    stopWritingPrompt();
    offering.stop();
    turns.stop();
    storedCards.stop();
    compiler.close();
  };
}
