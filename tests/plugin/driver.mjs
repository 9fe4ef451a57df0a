// Sends requests to the plugin's compiler outside DSH, and prints each answer with its time. The input names either a
// `python` or the folder of an unpacked `bundle`. A request's `timeoutMs` holds for that request alone.

import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { startChildProcess } from "../../dsh_lsp/plugin/module/child_process.mjs";
import { Compiler } from "../../dsh_lsp/plugin/module/compiler.mjs";

const PATIENCE_MS = 60_000;
const { python, bundle, requests } = await json(process.stdin);
const startPython = bundle
  ? (await import(pathToFileURL(`${bundle}/plugin/bundle/pyodide.mjs`))).startPyodide
  : (listener) => startChildProcess(python, listener);
const settings = { timeoutMs: PATIENCE_MS };
const warnings = [];
const compiler = new Compiler(startPython, () => settings, warnings.push.bind(warnings));

async function timed(work) {
  const began = performance.now();
  const answer = (await work()) ?? null;
  return { answer, ms: performance.now() - began };
}

const memoryBefore = process.memoryUsage.rss();
const start = await timed(() => compiler.start());
const replies = [];
for (const request of requests) {
  settings.timeoutMs = request.timeoutMs ?? PATIENCE_MS;
  replies.push(await timed(() => compiler.ask(request)));
}
const addedBytes = process.memoryUsage.rss() - memoryBefore;
process.stdout.write(JSON.stringify({ startMs: start.ms, replies, addedBytes, warnings }));
