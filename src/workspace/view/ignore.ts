// Which of a view's paths git ignores, by the rules that the view ends with.
import type { Env } from "../../system/context.ts";
import { makePrivateDir, makeScratchDir, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { tryLstat } from "../../system/readable.ts";
import { pathIn } from "../disk.ts";
import { GitError } from "../errors.ts";
import { repoContext } from "../git/context.ts";
import { entriesFrom, findEntry, readIndex } from "../git/index.ts";
import { type GitPath, isUtf8, joinPaths, parents, plain } from "../git/path.ts";
import { findUsableRepo } from "../git/repo.ts";
import { listPaths } from "../git/run.ts";
import type { Repo } from "../types.ts";

/** What to classify, and what is known. */
export interface IgnoreQuestion {
  repo: Repo;
  paths: GitPath[];
  /** The top ignored paths at the start. They stay ignored, whatever becomes of the rules. */
  known: Set<GitPath>;
  /** A regular file's bytes, as the view shows them. */
  read(path: GitPath): Uint8Array | undefined;
  scratch: string;
}

const withParents = (path: GitPath): GitPath[] => [...parents(path), ...path.endsWith("/") ? [] : [path]];

/** Asks git in a tree of just the directories and their rules, so that it reads no config of the worker's. */
async function matchRules(
  repo: Repo,
  paths: Set<GitPath>,
  read: IgnoreQuestion["read"],
  scratch: string,
): Promise<Set<GitPath>> {
  using tree = makeScratchDir(scratch, "rules-");
  for (const directory of ["", ...paths.values().filter((path) => path.endsWith("/") && isUtf8(path))]) {
    makePrivateDir(pathIn(tree.path, directory));
    const rules = read(`${directory}.gitignore`);
    if (rules && !paths.has(`${directory}.gitignore/`)) {
      writePrivate(pathIn(tree.path, `${directory}.gitignore`), rules);
    }
  }
  const asked = [...paths];
  // The dot keeps a leading colon from being read as magic.
  const spelled = (path: GitPath): GitPath => `./${path.replace(/\/$/, "")}`;
  const args = ["check-ignore", "--no-index", "--stdin", "-z"];
  const matched = new Set(
    await listPaths(repoContext({ ...repo, root: tree.path }), args, joinPaths(asked.map(spelled)))
      .catch((error) => {
        if (error instanceof GitError && error.exitCode === 1) return [];
        throw error;
      }),
  );
  return new Set(asked.filter((path) => matched.has(spelled(path))));
}

async function topsInRepo(
  repo: Repo,
  paths: GitPath[],
  read: IgnoreQuestion["read"],
  scratch: string,
): Promise<(GitPath | undefined)[]> {
  const matched = await matchRules(repo, new Set(paths.flatMap(withParents)), read, scratch);
  if (!matched.size) return [];
  const index = await readIndex(repo, repoContext(repo), scratch);
  const tops = new Set(
    matched.values().filter((path) =>
      path.endsWith("/") ? !entriesFrom(index, path).next().value : !findEntry(index, path)
    ),
  );
  return paths.map((path) => withParents(path).find((at) => tops.has(at)));
}

/** The top ignored path of each path that has one. A nested repository goes by its own rules. */
export async function findIgnored(
  { repo, paths, known, read, scratch }: IgnoreQuestion,
  env: Env,
): Promise<Map<GitPath, GitPath>> {
  const found = new Map<GitPath, GitPath>();
  for (const path of paths) {
    const top = withParents(path).find((at) => known.has(at));
    if (top) found.set(path, top);
  }
  const open = paths.filter((path) => !found.has(path));
  const nested = new Set(
    new Set(open.flatMap(parents)).values().filter((at) => tryLstat(pathIn(repo.root, `${at}.git`))),
  );
  const byRepo = Map.groupBy(
    open,
    (path) => parents(path).findLast((at) => at !== path && nested.has(at)) ?? "",
  );
  for (const [prefix, own] of byRepo) {
    const root = join(repo.root, plain(prefix.slice(0, -1)));
    const inner = prefix ? await findUsableRepo(root, env) : repo;
    if (inner?.root !== root) continue;
    const tops = await topsInRepo(
      inner,
      own.map((path) => path.slice(prefix.length)),
      (path) => read(prefix + path),
      scratch,
    );
    tops.forEach((top, at) => top && found.set(own[at], prefix + top));
  }
  return found;
}
