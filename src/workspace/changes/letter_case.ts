// Where the file system ignores letter case, git sees no rename that changes only that, and the old name still opens the file.
import { tryListNames } from "../../system/readable.ts";
import { fileReader, type FileState } from "../file_state.ts";
import { type ConfigState, ignoresCase } from "../git/config.ts";
import { repoContext } from "../git/context.ts";
import { entriesFrom, type GitIndex } from "../git/index.ts";
import { type GitPath, plain } from "../git/path.ts";
import { listPaths } from "../git/run.ts";
import type { Repo } from "../types.ts";

/** Both names of each tracked file that is spelled otherwise on disk. */
export async function respelledPaths(repo: Repo, index: GitIndex, config: ConfigState): Promise<GitPath[]> {
  if (!ignoresCase(config)) return [];
  const args = ["ls-files", "-z", "--others", "--exclude-standard"];
  const others = await listPaths(repoContext(repo, [["core.ignorecase", "false"]]), args);
  const fold = (path: GitPath): string => plain(path).toLowerCase();
  const byFolded = new Map(others.map((path) => [fold(path), path]));
  return others.length
    ? [...entriesFrom(index, "")].flatMap(({ path }) =>
      byFolded.has(fold(path)) ? [path, byFolded.get(fold(path))!] : []
    )
    : [];
}

/** Like `fileReader`, but it finds a file only by the name that it has. */
export function exactReader(
  root: string,
  dir: string,
  config: ConfigState,
): (path: GitPath) => FileState | undefined {
  const look = fileReader(root, dir);
  if (!ignoresCase(config)) return look;
  const listings = new Map<string, Set<string>>();
  // macOS may store an accent in another form than git gives it.
  const namesIn = (folder: string): Set<string> =>
    listings.getOrInsertComputed(folder, () => new Set(tryListNames(folder).map((name) => name.normalize())));
  const isRespelled = (name: string, at: number, names: string[]): boolean => {
    const found = namesIn([root, ...names.slice(0, at)].join("/"));
    return found.size > 0 && !found.has(name.normalize());
  };
  return (path) => plain(path).split("/").some(isRespelled) ? undefined : look(path);
}
