// Files are written in a folder on the tree's own file system first, so that they can be renamed into place.
import { bestEffort, DelegateError, ifExists } from "../../system/errors.ts";
import { randomName, remove, writeAll } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { tryListNames } from "../../system/readable.ts";
import { encode } from "../../system/text.ts";
import { failureReason } from "../errors.ts";

const PREFIX = ".delegate-restore-";
/** It hides the folder from git, and the folder's owner holds a lock on it. */
const GUARD = ".gitignore";

function isAbandoned(dir: string): boolean {
  using guard = ifExists(() => Deno.openSync(join(dir, GUARD)));
  return !guard || guard.tryLockSync(false);
}

/** Removes the staging folders that killed processes left in a tree. They hold only copies. */
export function removeAbandonedStaging(root: string): void {
  tryListNames(root).filter((name) => name.startsWith(PREFIX)).map((name) => join(root, name))
    .filter((dir) => bestEffort(() => isAbandoned(dir))).forEach(remove);
}

/** Makes a staging folder in a tree, until it is disposed of. */
export function makeStagingDir(root: string): Disposable & { path: string } {
  removeAbandonedStaging(root);
  using held = new DisposableStack();
  const path = held.adopt(join(root, PREFIX + randomName(8)), remove);
  try {
    Deno.mkdirSync(path, { mode: 0o700 });
    const guard = held.use(Deno.openSync(join(path, GUARD), { write: true, createNew: true }));
    // Some network file systems have no locks. Nothing counts as abandoned there.
    bestEffort(() => guard.lockSync(true));
    writeAll(guard, encode("*\n"));
  } catch (error) {
    const reason = failureReason(error);
    throw new DelegateError(`cannot write in ${root} (${reason}): fix that and try again`, "storage");
  }
  return Object.assign(held.move(), { path });
}
