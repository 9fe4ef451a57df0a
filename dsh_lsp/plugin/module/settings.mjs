// The settings in force. They are read at each use, since a settings page can change them while DSH runs.

/** @import { Config, Context, Settings } from "./types.d.ts" */

const CARD_PLUGIN = "intelligent-ui";
const DEFAULT_TIMEOUT_MS = 5000;
const LONGEST_TIMER_MS = 2 ** 31 - 1; // Node fires a longer one at once.

/**
 * Each setting comes from the first of our configs that has it, and else from the card plugin's.
 * @param {Context} ctx
 * @param {Config[]} ours
 * @returns {Settings}
 */
export function settingsOf(ctx, ours) {
  const configs = [...ours, cardPluginConfig(ctx)];
  const setting = (/** @type {keyof Config} */ key) => configs.map((config) => current(config[key])).find(isSet);
  const timeoutMs = Number(setting("timeoutMs"));
  return {
    imageHosts: [setting("imageHosts") ?? []].flat().map(String),
    allowHttpImages: setting("allowHttpImages") === true,
    language: /** @type {const} */ (["zh", "en"]).find((language) => language === setting("language")),
    prompt: setting("prompt") !== false,
    outputPolicy: setting("outputPolicy") === "balanced" ? "balanced" : "cards-first",
    repairs: setting("repairs") !== false,
    formulas: setting("formulas") !== false,
    warnings: setting("warnings") !== false,
    timeoutMs: timeoutMs > 0 ? Math.min(timeoutMs, LONGEST_TIMER_MS) : DEFAULT_TIMEOUT_MS,
  };
}

/**
 * @param {Context} ctx
 * @returns {Config}
 */
function cardPluginConfig(ctx) {
  const runtime = [...ctx.registry.values()].find((candidate) => candidate.name === CARD_PLUGIN);
  const [fiber] = runtime?.fibers ?? [];
  return fiber?.config ?? {};
}

/**
 * DSH wraps a field that a settings page can change.
 * @param {any} field
 * @returns {unknown}
 */
function current(field) {
  return typeof field?.get === "function" ? field.get() : field;
}

/**
 * A schema turns an absent list into an empty one, which must not lift another row's limit on image hosts.
 * @param {unknown} value
 */
function isSet(value) {
  return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== null;
}
