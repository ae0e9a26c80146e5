// Outside git, an empty repository of our own stands in. All files are then untracked, and so are backed up.
import type { Env } from "../../system/context.ts";
import { makePrivateDir, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { ifReadable } from "../../system/readable.ts";
import { directoryKind, regeneratedPatterns } from "../directory_kinds.ts";
import type { Repo } from "../types.ts";

/** Past this, a directory is no project, but a home or a disk. */
export const MAX_LOOSE_FILES = 20_000;

/** Whether a directory has few enough entries to copy, apart from repositories, dependencies and caches. */
export function fitsBackup(root: string): boolean {
  const folders = [""];
  let count = 0;
  for (const folder of folders) {
    const entries = ifReadable(() => [...Deno.readDirSync(join(root, folder))]) ?? [];
    if (folder && entries.some(({ name }) => name === ".git")) continue;
    if ((count += entries.length) > MAX_LOOSE_FILES) return false;
    for (const { name, isDirectory } of entries) {
      const path = `${folder}${name}/`;
      if (isDirectory && (directoryKind(path) ?? "build") === "build") folders.push(path);
    }
  }
  return true;
}

/** Makes `gitDir` an empty repository whose work tree is `root`. */
export function standInRepo(root: string, gitDir: string, env: Env): Repo {
  for (const name of ["objects", "refs", "info"]) makePrivateDir(join(gitDir, name));
  writePrivate(join(gitDir, "HEAD"), "ref: refs/heads/main\n");
  writePrivate(join(gitDir, "info/exclude"), regeneratedPatterns());
  return { root, gitDir, commonDir: gitDir, hooksDir: join(gitDir, "hooks"), idLength: 20, env };
}
