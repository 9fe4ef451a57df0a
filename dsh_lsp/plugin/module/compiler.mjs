// Keeps one Python warm, asks it one thing at a time, and starts it again when it fails.

import { setTimeout as sleep } from "node:timers/promises";

/** @import { Python, Settings, StartPython } from "./types.d.ts" */

const LONGEST_START_MS = 60_000;
const LONGEST_PAUSE_MS = 60_000;
const TIMEOUTS_FOR_A_START = 3; // Pyodide needs a few seconds, and more while DSH itself is starting.

export class Compiler {
  /**
   * The section of the system prompt for each kind of card and output policy. There is none while Python cannot start.
   * @type {Record<"formulas" | "plain", Record<string, string>> | undefined}
   */
  prompts;

  #startPython;
  #settings;
  #warn;
  /** @type {Python | undefined} */
  #python;
  /** @type {Promise<unknown>} */
  #starting = Promise.resolve();
  #isReady = false;
  #failuresInARow = 0;
  #pausedUntil = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {((answer: unknown) => void) | undefined} */
  #settle;

  /**
   * @param {StartPython} startPython
   * @param {() => Settings} settings
   * @param {(message: string) => void} warn
   */
  constructor(startPython, settings, warn) {
    this.#startPython = startPython;
    this.#settings = settings;
    this.#warn = warn;
  }

  /**
   * Starts Python if it is due. A slow start is waited for once, and then goes on in the background.
   * @param {AbortSignal} [signal] Ends the wait, and is the only cause of a rejection.
   */
  start(signal) {
    if (!this.#python && performance.now() >= this.#pausedUntil) {
      const patience = Math.min(TIMEOUTS_FOR_A_START * this.#settings().timeoutMs, LONGEST_START_MS);
      this.#starting = Promise.race([this.#launch(), sleep(patience, undefined, { ref: false })]);
    }
    return untilAborted(this.#starting, signal);
  }

  /**
   * @param {object} request
   * @param {AbortSignal} [signal] Ends the wait, and is the only cause of a rejection.
   * @returns {Promise<any>} Undefined if Python is missing, slow or broken.
   */
  ask(request, signal) {
    // After an abort the queue still waits for Python, or the next request would get this one's answer.
    this.#queue = this.#queue.then(async () => {
      if (signal?.aborted) return undefined;
      await this.start();
      const answer = this.#isReady ? await this.#exchange(request, this.#settings().timeoutMs) : undefined;
      if (answer) this.#failuresInARow = 0;
      return answer;
    });
    return untilAborted(this.#queue, signal);
  }

  close() {
    this.#pausedUntil = Infinity;
    this.#stop();
  }

  async #launch() {
    /** @type {Python | undefined} */
    let python;
    const isCurrent = () => python !== undefined && python === this.#python;
    try {
      python = this.#python = this.#startPython({
        onLine: (line) => isCurrent() && this.#receive(line),
        onEnd: (reason) => isCurrent() && this.#fail(reason),
      });
    } catch (error) {
      this.#fail(`could not start: ${error}`);
    }
    const greeting = await this.#exchange({ ask: "greeting" }, LONGEST_START_MS);
    this.prompts = greeting?.prompts;
    if (!isCurrent()) return;
    this.#isReady = this.prompts !== undefined;
    if (!this.#isReady) this.#fail("could not get ready");
  }

  /**
   * @param {object} request
   * @param {number} timeoutMs
   * @returns {Promise<any>}
   */
  async #exchange(request, timeoutMs) {
    if (!this.#python) return undefined;
    const timer = setTimeout(() => this.#fail(`did not answer in ${timeoutMs} ms`), timeoutMs);
    try {
      this.#python.send(JSON.stringify({ ...request, settings: this.#settings() }));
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
   * After one failure Python starts again at the next need; after more, following a pause that doubles.
   * @param {string} reason
   */
  #fail(reason) {
    this.#warn(`Python ${reason.trim()}`);
    const pause = this.#failuresInARow === 0 ? 0 : Math.min(1000 * 2 ** this.#failuresInARow, LONGEST_PAUSE_MS);
    this.#failuresInARow += 1;
    this.#pausedUntil = performance.now() + pause;
    this.#stop();
  }

  #stop() {
    this.#python?.stop();
    this.#python = undefined;
    this.#isReady = false;
    this.#settle?.(undefined);
  }
}

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
function untilAborted(promise, signal) {
  if (!signal) return promise;
  if (signal.aborted) return Promise.reject(signal.reason);
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
