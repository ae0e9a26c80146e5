// The part of a run that `--only` names.
import { DelegateError } from "../system/errors.ts";
import { relative, resolve, sep } from "../system/path.ts";
import { quote } from "../system/text.ts";
import type { Edit } from "../workspace/edit.ts";
import { type GitPath, toGitPath } from "../workspace/git/path.ts";
import type { Change } from "../workspace/types.ts";

/**
 * The paths of the edits at or below the named ones, each taken from the caller's directory, or else as the run lists
 * it. The two names of a renamed file go together.
 */
export function selectPaths(
  edits: Edit[],
  renames: Change[],
  named: string[],
  root: string,
  cwd: string,
): Set<GitPath> {
  const chosen = new Set(named.flatMap((name) => {
    for (const from of [Deno.realPathSync(cwd), root]) {
      const path = toGitPath(relative(root, resolve(from, name)).replaceAll(sep, "/"));
      const found = edits.filter((edit) => !path || `${edit.path}/`.startsWith(`${path}/`));
      if (found.length) return found.map((edit) => edit.path);
    }
    throw new DelegateError(
      `the run changed nothing at ${quote(name)}: name a file or a directory among its changes`,
    );
  }));
  for (const pair of renames.map(({ path, from }) => [path, from!].map(toGitPath))) {
    if (pair.some((path) => chosen.has(path))) pair.forEach((path) => chosen.add(path));
  }
  return chosen;
}
