// Runs in the worker thread. Pyodide has a file system of its own, in memory, so Python sees none of the user's files.

import { readFile } from "node:fs/promises";
import { parentPort } from "node:worker_threads";
import { loadPyodide } from "pyodide";

const ignore = () => {};
const pyodide = await loadPyodide({ stdout: ignore, stderr: ignore });
const archive = new Uint8Array(await readFile(new URL("python.zip", import.meta.url)));
pyodide.unpackArchive(archive, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
const replyTo = pyodide.pyimport("dsh_lsp.plugin.requests").reply_to;

// Requests that came while Pyodide was loading have waited in the port.
parentPort?.on("message", (line) => parentPort?.postMessage(replyTo(line)));
