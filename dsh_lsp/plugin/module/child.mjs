// The Python child: one warm process, asked one thing at a time in JSON Lines. Nothing here ever throws or rejects.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** @import { ChildProcessWithoutNullStreams } from "node:child_process" */
/** @import { Socket } from "node:net" */
/** @import { Config, Greeting, Plan } from "./types.d.ts" */

const DEFAULT_TIMEOUT_MS = 5000;
const LONGEST_START_MS = 60_000;
const LONGEST_PAUSE_MS = 60_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1; // Node fires a longer one at once.
const KEPT_OF_STDERR = 500;

export class Child {
  /** The text for the system prompt. It is empty until the child works, since it promises formulas. */
  section = "";

  #config;
  #timeoutMs;
  #warn;
  /** @type {ChildProcessWithoutNullStreams | undefined} */
  #process;
  /** @type {Promise<unknown> | undefined} */
  #starting;
  #isReady = false;
  #failuresInARow = 0;
  #pausedUntil = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {((answer: unknown) => void) | undefined} */
  #settle;

  /**
   * @param {Config} config
   * @param {(message: string) => void} warn
   */
  constructor(config, warn) {
    this.#config = config;
    const timeoutMs = Number(config.timeoutMs);
    this.#timeoutMs = timeoutMs > 0 ? Math.min(timeoutMs, LONGEST_TIMER_MS) : DEFAULT_TIMEOUT_MS;
    this.#warn = warn;
  }

  /** Starts the child if it is due. A slow start is waited for once, and then goes on in the background. */
  async start() {
    if (!this.#process && performance.now() >= this.#pausedUntil) {
      this.#starting = Promise.race([this.#launch(), sleep(this.#timeoutMs, undefined, { ref: false })]);
    }
    await this.#starting;
  }

  /**
   * @param {object} call
   * @returns {Promise<Plan | undefined>} Nothing if the child is missing, slow or broken.
   */
  plan(call) {
    const answer = this.#queue.then(async () => {
      await this.start();
      const plan = this.#isReady ? await this.#ask({ ask: "plan", ...call }, this.#timeoutMs) : undefined;
      if (!isPlan(plan)) return undefined;
      this.#failuresInARow = 0;
      return plan;
    });
    this.#queue = answer;
    return answer;
  }

  close() {
    this.#pausedUntil = Infinity;
    this.#stop();
  }

  async #launch() {
    try {
      this.#process = this.#spawn();
    } catch (error) {
      this.#fail(`could not start: ${error}`);
    }
    const launched = this.#process;
    const greeting = /** @type {Greeting | undefined} */ (await this.#ask({ ask: "greeting" }, LONGEST_START_MS));
    this.section = greeting?.section ?? "";
    this.#isReady = greeting !== undefined;
    if (!greeting && launched && launched === this.#process) this.#fail("could not get ready");
  }

  #spawn() {
    // DSH's working folder may hold anyone's code. Python would import from its own working folder without -P, and even
    // with it if PYTHONPATH has an empty or relative entry.
    const options = { cwd: "/", windowsHide: true };
    const child = spawn(this.#config.python ?? "python3", ["-P", "-m", "dsh_lsp.plugin"], options);
    let stderr = "";
    const fail = (/** @type {string} */ reason) => this.#process === child && this.#fail(reason);
    child.on("error", (error) => fail(`could not start: ${error.message}`));
    child.on("close", (status, signal) => fail(`ended (${signal ?? status}) ${stderr}`));
    child.stdin.on("error", () => {}); // The pipe breaks when the child ends, which is reported above.
    child.stderr.on("data", (data) => (stderr = (stderr + data).slice(-KEPT_OF_STDERR)));
    createInterface(child.stdout).on("line", (line) => this.#process === child && this.#receive(line));
    // An idle child must not keep DSH from ending. It ends by itself when its input closes.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) /** @type {Socket} */ (handle).unref();
    return child;
  }

  /**
   * @param {object} request
   * @param {number} timeoutMs
   * @returns {Promise<unknown>}
   */
  async #ask(request, timeoutMs) {
    const input = this.#process?.stdin;
    if (!input) return undefined;
    const timer = setTimeout(() => this.#fail(`did not answer in ${timeoutMs} ms`), timeoutMs);
    try {
      input.write(JSON.stringify({ ...request, config: this.#config }) + "\n");
      return await new Promise((resolve) => (this.#settle = resolve));
    } catch (error) {
      this.#warn(`Python could not be asked: ${error}`);
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  /** @param {string} line */
  #receive(line) {
    let reply;
    try {
      reply = JSON.parse(line);
    } catch {
      return; // A blank line, or something else in the user's Python that prints.
    }
    if (reply?.failure) this.#warn(`Python failed on a request: ${reply.failure}`);
    if (reply?.failure || reply?.answer) this.#settle?.(reply.answer);
  }

  /**
   * After one failure the child starts again at the next need; after more, following a pause that doubles.
   * @param {string} reason
   */
  #fail(reason) {
    this.#warn(`Python ${reason.trim()}. Cards go to the host as they are; see \`dsh-lsp plugin status\`.`);
    const pause = this.#failuresInARow === 0 ? 0 : Math.min(1000 * 2 ** this.#failuresInARow, LONGEST_PAUSE_MS);
    this.#failuresInARow += 1;
    this.#pausedUntil = performance.now() + pause;
    this.#stop();
  }

  #stop() {
    this.#process?.stdin.destroy();
    this.#process?.kill("SIGKILL");
    this.#process = undefined;
    this.#isReady = false;
    this.#settle?.(undefined);
  }
}

/**
 * The child may be of another version than this module, after an upgrade while DSH runs. Whatever it says, the host
 * must be offered the model's own call.
 * @param {unknown} answer
 * @returns {answer is Plan}
 */
function isPlan(answer) {
  const attempts = /** @type {Plan | undefined} */ (answer)?.attempts;
  return Array.isArray(attempts) && attempts.some((attempt) => attempt?.call === null);
}
