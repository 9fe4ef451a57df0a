// Serves the browser half and the interpreter, as the ES modules that they are, so that neither needs a bundler.

import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** @import { Context } from "./types.d.ts" */

const ROOT = new URL("../../", import.meta.url); // `dsh_lsp/`, whose layout the bundle keeps.
const MODULE_FOLDERS = ["client/", "plugin/module/browser/"];
const STYLE_FOLDER = "client/styles/";

/**
 * Each file gets a route of its own below DSH's `/api`, which only a signed-in browser can reach. The files are read
 * now, so that an upgrade while DSH runs cannot give a page a mixture of two versions.
 * @param {Context} ctx
 * @param {string} packageName
 */
export function serveBrowserFiles(ctx, packageName) {
  ctx.inject(["connection"], ({ connection }) => {
    const modules = MODULE_FOLDERS.flatMap((folder) => filesIn(folder, ".js"));
    const styles = filesIn(STYLE_FOLDER, ".css").map(read).join("\n");
    const routes = [
      ...modules.map((path) => [path, "text/javascript", read(path)]),
      ["client/styles.css", "text/css", styles],
    ];
    for (const [path, type, text] of routes) {
      const headers = { "content-type": `${type}; charset=utf-8`, "cache-control": "no-store" };
      connection.fetch.register({
        path: `/api/${packageName}/${path}`,
        methods: ["GET"],
        requestBody: "buffered",
        fetch: async () => new Response(text, { headers }),
      });
    }
  });
}

/**
 * @param {string} folder
 * @param {string} ending
 */
function filesIn(folder, ending) {
  const paths = readdirSync(fileURLToPath(new URL(folder, ROOT)), { recursive: true, encoding: "utf8" });
  return paths
    .filter((path) => path.endsWith(ending))
    .map((path) => folder + path.replaceAll("\\", "/"))
    .sort();
}

/** @param {string} path */
function read(path) {
  return readFileSync(new URL(path, ROOT), "utf8");
}
