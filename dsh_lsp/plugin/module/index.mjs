// What the row of `dsh-lsp plugin install` loads: the plugin, with the user's own Python. The bundle has an entry of its own.

import { startChildProcess } from "./child_process.mjs";
import { activate } from "./plugin.mjs";

/** @import { Config, Context } from "./types.d.ts" */

export const name = "dsh-lsp";
export { inject } from "./plugin.mjs";

/**
 * @param {Context} ctx
 * @param {Config | undefined} config
 */
export function apply(ctx, config) {
  activate(ctx, {
    packageName: "dsh-lsp-python",
    isBundle: false,
    config: config ?? {},
    startPython: (listener) => startChildProcess(config?.python ?? "python3", listener),
  });
}
