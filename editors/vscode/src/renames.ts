// Following a file through a rename.

import type { FileRenameEvent, Uri } from "vscode";

/** The new name of a file that is renamed, or that is in a folder that is. */
export function afterRenaming(file: Uri, renames: FileRenameEvent["files"]): Uri | undefined {
  const moved = renames.find(({ oldUri }) => `${file.toString()}/`.startsWith(`${oldUri.toString()}/`));
  return moved?.newUri.with({ path: moved.newUri.path + file.path.slice(moved.oldUri.path.length) });
}
