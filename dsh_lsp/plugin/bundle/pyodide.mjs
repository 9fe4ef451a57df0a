// Python as Pyodide in a worker thread, which can be ended at any moment like a child process.

import { Worker } from "node:worker_threads";

/** @import { Python, PythonListener } from "../module/types.d.ts" */

const STACK_MB = 64; // WebAssembly uses the thread's own stack, and a legal formula is deep.

/**
 * @param {PythonListener} listener
 * @returns {Python}
 */
export function startPyodide({ onLine, onEnd }) {
  const options = { env: {}, execArgv: [], resourceLimits: { stackSizeMb: STACK_MB } };
  const worker = new Worker(new URL("worker.mjs", import.meta.url), options);
  worker.on("message", onLine);
  worker.on("error", (error) => onEnd(`failed: ${error}`));
  worker.on("exit", (status) => onEnd(`ended (${status})`));
  worker.unref(); // An idle worker must not keep DSH from ending.
  return { send: (line) => worker.postMessage(line), stop: () => void worker.terminate() };
}
