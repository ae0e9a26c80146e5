import { bestEffort, ifExists } from "../../system/errors.ts";
import { remove } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { tryListNames, tryLstat } from "../../system/readable.ts";

/** Some package managers leave directories that even their owner may not write. */
function makeWritable(path: string): void {
  if (!tryLstat(path)?.isDirectory) return;
  bestEffort(() => Deno.chmodSync(path, 0o700));
  for (const name of tryListNames(path)) makeWritable(join(path, name));
}

/** Removes a file or a tree, whatever its permissions. It may be gone already. */
export function removeTree(path: string): void {
  remove(path);
  if (!tryLstat(path)) return;
  makeWritable(path);
  ifExists(() => Deno.removeSync(path, { recursive: true }));
}
