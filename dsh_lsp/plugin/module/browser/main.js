// The plugin's browser half: cards below each turn, a row for each call, and the bundle's settings page.

import { callRow } from "./call_row.js";
import { TOOL_NAMES } from "./calls.js";
import { settingsPage } from "./settings_page.js";
import { turnCards } from "./turn_cards.js";

/** @import { Context, Page, React } from "./types.d.ts" */

const BUNDLE = "dsh-lsp-cards"; // Its package, and its row.
const TAIL = "conversation.chat.turnTail";
const ROW = "tool.call.toolview";
// The card plugin draws in these two. We take both, so that each card is drawn once.
const [CARDS_TAIL_ID, QUESTIONS_TAIL_ID] = ["render-ui-tail", "ask-ui-tail"];

/**
 * @param {React} react DSH's own copy.
 * @param {string} packageName
 */
export async function browserPlugin(react, packageName) {
  const response = await fetch(new URL("../../../client/styles.css", import.meta.url));
  if (!response.ok) throw new Error(`the styles could not be loaded (${response.status})`);
  const styles = await response.text();
  // The lowest priority wins a slot, and a tie throws. The card plugin has 0, and both of our installations may be here.
  const priority = packageName === BUNDLE ? -2 : -1;
  return {
    name: `${packageName}-browser`,
    inject: ["slots", "sessions", "locale"],
    /** @param {Context} ctx */
    apply(ctx) {
      const subscribe = (/** @type {() => void} */ listener) => ctx.locale.subscribe(listener);
      const language = () => (ctx.locale.getSnapshot().active.startsWith("zh") ? "zh" : "en");
      /** @type {Page} */
      const page = { ctx, react, styles, useLanguage: () => react.useSyncExternalStore(subscribe, language) };

      ctx.slots.inject(TAIL, () => ctx.slots.register({ name: TAIL, id: CARDS_TAIL_ID, priority }, turnCards(page)));
      ctx.slots.inject(TAIL, () => ctx.slots.register({ name: TAIL, id: QUESTIONS_TAIL_ID, priority }, () => null));
      for (const tool of TOOL_NAMES) ctx.slots.inject(ROW, () => holdRow(page, tool, priority));
      if (packageName === BUNDLE) addSettingsPage(page);
    },
  };
}

/**
 * Draws the rows of a tool's calls, except while a plugin other than the card plugin has a view for that name.
 * @param {Page} page
 * @param {string} tool
 * @param {number} priority
 */
function holdRow(page, tool, priority) {
  const { slots } = page.ctx;
  const component = callRow(page);
  const others = (/** @type {string} */ slot) => slots.entries(slot).filter(({ options }) => !options.priority);
  /** @type {(() => void) | undefined} */
  let release;
  function update() {
    const hasCardPlugin = others(TAIL).some(({ options }) => options.id === CARDS_TAIL_ID);
    if (hasCardPlugin || !others(ROW).some(({ options }) => options.key === tool)) {
      release ??= slots.register({ name: ROW, key: tool, priority }, component);
    } else {
      release?.();
      release = undefined;
    }
  }
  update();
  const subscriptions = [slots.subscribe(ROW, update), slots.subscribe(TAIL, update)];
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    release?.();
  };
}

/** @param {Page} page */
function addSettingsPage(page) {
  const name = "plugins.bundle.config";
  page.ctx.inject(["configForms"], ({ configForms, slots }) => {
    slots.inject(name, () => slots.register({ name, key: BUNDLE }, settingsPage(page, configForms.get(BUNDLE))));
  });
}
