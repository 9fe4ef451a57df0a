// What DSH loads from the bundle: the plugin, with a Python of its own.

import schema from "@deepseek-ai/schemastery";
import { activate } from "../module/plugin.mjs";
import { startPyodide } from "./pyodide.mjs";

/** @import { Config as RowConfig, Context } from "../module/types.d.ts" */

export const name = "dsh-lsp-cards";
export { inject } from "../module/plugin.mjs";

// DSH lets the settings page change the volatile fields. None has a default here: see ../module/settings.mjs.
export const Config = schema.object({
  imageHosts: schema.array(schema.string()).volatile(),
  allowHttpImages: schema.boolean().volatile(),
  language: schema.union(["zh", "en"]).volatile(),
  prompt: schema.boolean().volatile(),
  outputPolicy: schema.union(["cards-first", "balanced"]).volatile(),
  repairs: schema.boolean(),
  formulas: schema.boolean(),
  warnings: schema.boolean(),
  timeoutMs: schema.number(),
});

/**
 * @param {Context} ctx
 * @param {RowConfig} config
 */
export function apply(ctx, config) {
  activate(ctx, { packageName: name, isBundle: true, config, startPython: startPyodide });
}
