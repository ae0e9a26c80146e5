// Gives a copy the user's index, with the times of the copy's files. Without those, `git status` would read every file.
import { ifExists } from "../../system/errors.ts";
import { writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { repoContext } from "../git/context.ts";
import { type GitIndex, parseIndex, withStatData } from "../git/index.ts";
import type { GitPath } from "../git/path.ts";
import { git } from "../git/run.ts";
import type { Repo } from "../types.ts";

/** `saved` keeps the result for the next update, in which git then reads only the files that were `written`. */
export async function writeIndex(
  index: GitIndex,
  target: Repo,
  saved: string,
  written: GitPath[],
): Promise<void> {
  const earlier = ifExists(() => Deno.readFileSync(saved));
  if (earlier) Deno.removeSync(saved);
  if (!index.bytes.length) return;
  const file = join(target.gitDir, "index");
  writePrivate(
    file,
    earlier ? withStatData(index, parseIndex(earlier, index.idLength), written) : index.bytes,
  );
  const refresh = ["-q", "--unmerged", "--ignore-submodules", "--refresh", "--force-write-index"];
  await git(repoContext(target), ["update-index", ...refresh]);
  Deno.copyFileSync(file, saved);
}
