// Python as a child process, which reads and writes JSON Lines.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/** @import { Socket } from "node:net" */
/** @import { Python, PythonListener } from "./types.d.ts" */

const KEPT_OF_STDERR = 500;

/**
 * @param {string} python
 * @param {PythonListener} listener
 * @returns {Python}
 */
export function startChildProcess(python, { onLine, onEnd }) {
  // DSH's working folder may hold anyone's code. Python would import from its own working folder without -P, and even
  // with it if PYTHONPATH has an empty or relative entry.
  const child = spawn(python, ["-P", "-m", "dsh_lsp.plugin"], { cwd: "/", windowsHide: true });
  let stderr = "";
  child.on("error", (error) => onEnd(`could not start: ${error.message}`));
  child.on("close", (status, signal) => onEnd(`ended (${signal ?? status}) ${stderr}`));
  child.stdin.on("error", () => {}); // The pipe breaks when the child ends, which is reported above.
  child.stderr.on("data", (data) => (stderr = (stderr + data).slice(-KEPT_OF_STDERR)));
  createInterface(child.stdout).on("line", onLine);
  // An idle child must not keep DSH from ending. It ends by itself when its input closes.
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) /** @type {Socket} */ (handle).unref();
  return {
    send: (line) => child.stdin.write(`${line}\n`),
    stop() {
      child.stdin.destroy();
      child.kill("SIGKILL");
    },
  };
}
