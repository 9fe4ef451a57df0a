// Finds and reads the files of stored cards. This is the only code that touches them, and it never leaves their folders.

import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative, sep } from "node:path";

/** @import { Agent, CardFile, CardFolder, Context, FileContent } from "./types.d.ts" */

const CARD_FILE = /^([^.].*)\.dshx?\.json$/;
const LARGEST_FILE_BYTES = 2 * 1024 * 1024;

/**
 * @param {Context} ctx
 * @param {Agent} agent
 * @param {AbortSignal} [signal]
 * @returns {Promise<CardFile[]>} Those of the working folder, of skills and of DSH's home, in that order.
 */
export async function findCardFiles(ctx, agent, signal) {
  const cwd = ctx.get("workingDirectory")?.get(agent.session) ?? agent.session.header.cwd;
  const home = ctx.get("profileContext")?.home;
  const skills = (await ctx.get("skills")?.list({ cwd, scope: agent, signal })) ?? [];
  // No skill can have these owners' names, since a skill's name has no underscore.
  const folders = await Promise.all([
    cwd && cardFolder("working_folder", join(cwd, ".dsh", "cards"), "", cwd),
    ...skills.map(({ name, resourceBase }) => resourceBase?.path && cardFolder(name, resourceBase.path, "cards/")),
    home && cardFolder("dsh_home", join(home, "cards"), ""),
  ]);
  /** @type {Map<string, CardFolder>} */
  const distinct = new Map(); // Skills that are single files share a folder, and the working folder may be the user's home.
  for (const folder of folders) if (folder) distinct.set(join(folder.root, folder.prefix), folder);
  return (await Promise.all([...distinct.values()].map(cardFilesIn))).flat();
}

/**
 * @param {string} owner
 * @param {string} path
 * @param {string} prefix
 * @param {string} [project] Anyone may have written a project, so its card folder may not be a link that leads out of it.
 * @returns {Promise<CardFolder | undefined>}
 */
async function cardFolder(owner, path, prefix, project) {
  try {
    const root = await realpath(path);
    const isInside =
      isWithin(await realpath(join(root, prefix)), root) && (!project || isWithin(root, await realpath(project)));
    return isInside ? { owner, root, prefix } : undefined;
  } catch {
    return undefined; // Most skills and projects have no cards.
  }
}

/**
 * @param {CardFolder} folder
 * @returns {Promise<CardFile[]>}
 */
async function cardFilesIn({ owner, root, prefix }) {
  const fileNames = await readdir(join(root, prefix)).catch(() => []);
  /** @type {Map<string, CardFile>} */
  const byName = new Map();
  // `pay.dshx.json` sorts after its export `pay.dsh.json`, and so wins.
  for (const fileName of fileNames.sort()) {
    const name = CARD_FILE.exec(fileName)?.[1];
    if (name) byName.set(name, { name, owner, root, path: prefix + fileName });
  }
  return [...byName.values()];
}

/**
 * @param {string} root A real path, with no links in it.
 * @param {string} path
 * @returns {Promise<FileContent>}
 */
export async function readWithin(root, path) {
  const outside = { problem: "it is outside the folder of the card's skill or cards" };
  if (!isWithin(join(root, path), root)) return outside;
  try {
    const file = await realpath(join(root, path));
    if (!isWithin(file, root)) return outside;
    const facts = await stat(file);
    if (!facts.isFile()) return { problem: "it is not a file" };
    if (facts.size > LARGEST_FILE_BYTES) return { problem: "it is larger than 2 MB" };
    return { text: new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file)) };
  } catch (error) {
    const { code } = /** @type {NodeJS.ErrnoException} */ (error); // The message would show the model a path.
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") return { problem: "it is not saved as UTF-8" };
    return { problem: code === "ENOENT" ? "there is no such file" : `it cannot be opened (${code})` };
  }
}

/**
 * @param {string} path
 * @param {string} folder
 */
function isWithin(path, folder) {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}
