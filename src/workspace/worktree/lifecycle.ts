import type { Env } from "../../system/context.ts";
import { DelegateError, isDelegateError } from "../../system/errors.ts";
import { makePrivateDir, remove } from "../../system/files.ts";
import { dirname, isInside, isWindows, join, resolve } from "../../system/path.ts";
import { ifReadable, tryListNames, tryLstat, tryReadText } from "../../system/readable.ts";
import { failureReason, GitError, unlessWorkspaceFails } from "../errors.ts";
import type { GitPath } from "../git/path.ts";
import { findRepo, findUsableRepo } from "../git/repo.ts";
import type { Repo } from "../types.ts";
import type { Copy } from "./files.ts";
import { fillWorktree } from "./fill.ts";
import { notePath, readNote } from "./notes.ts";
import { homeOf, notesDir, worktreePath } from "./places.ts";
import { removeTree } from "./remove_tree.ts";
import { keepAsSpare, listSpares, removeSpare } from "./spares.ts";

/** How a copy is made. */
export interface WorktreeOptions {
  /** A view will show it the checkout's ignored paths, so it gets none of them. */
  mounted: boolean;
  /** An earlier copy to start from, in place of the checkout as it is now. */
  base?: string;
}

/** A copy that is ready. */
export interface Worktree {
  repo: Repo;
  /** The checkout's top ignored paths. A directory ends in a slash. */
  ignored: GitPath[];
  warnings: string[];
}

async function repoAt(root: string, env: Env): Promise<Repo> {
  const repo = await findRepo(root, env);
  if (repo?.root !== root) throw new GitError(`git finds no repository in ${root}`);
  return repo;
}

/**
 * Makes a copy outside the checkout, with git state of its own: the checkout's refs, config, HEAD and index, and its
 * files as they are on disk, untracked ones included. Unless it is `mounted`, it also gets the dependency directories
 * and what `.worktreeinclude` matches.
 */
export async function createWorktree(
  repo: Repo,
  store: string,
  name: string,
  { mounted, base }: WorktreeOptions,
): Promise<Worktree> {
  makePrivateDir(store);
  const path = worktreePath(repo.root, store, name, repo.env);
  if (tryLstat(path)) throw new DelegateError(`cannot add a worktree at ${path}: it exists already`);
  const copy: Copy = {
    ...{ checkout: repo.root, source: base ?? repo.root, worktree: path, store: Deno.realPathSync(store) },
    ...{ contents: { files: [], others: [], directories: [] }, unreadable: [], linksBack: [] },
  };
  try {
    for (const folder of [path, notesDir(path)]) makePrivateDir(dirname(folder));
    const { ignored, warnings } = base
      ? await fillWorktree(copy, await repoAt(base, repo.env), !mounted, readNote(base, "origin"))
      : await fillWorktree(copy, repo, !mounted);
    return { repo: await repoAt(path, repo.env), ignored, warnings };
  } catch (error) {
    await unlessWorkspaceFails(removeWorktree(repo.root, path, repo.env));
    if (isDelegateError(error)) throw error;
    throw new DelegateError(`cannot make a worktree at ${path}: ${failureReason(error)}`, "storage");
  }
}

/** Earlier releases made linked worktrees, of which the user's repository has a note. */
async function unregister(checkoutRoot: string, path: string, env: Env): Promise<void> {
  const repo = await findUsableRepo(checkoutRoot, env);
  if (!repo) return;
  // `git worktree remove` refuses submodules and trusts the worker's `.git` file; `prune` would take others too.
  const registry = join(repo.commonDir, "worktrees");
  for (const entry of tryListNames(registry).map((name) => join(registry, name))) {
    const link = tryReadText(join(entry, "gitdir"))?.replace(/\n$/, "");
    if (link && resolve(entry, link) === join(path, ".git")) Deno.removeSync(entry, { recursive: true });
  }
}

/** Locks a copy's directory: shared for a run that stands on it, and exclusive for its removal. */
export async function lockCopy(path: string, isExclusive: boolean): Promise<Disposable | undefined> {
  // Windows cannot open a directory.
  const directory = isWindows ? undefined : ifReadable(() => Deno.openSync(path));
  await directory?.lock(isExclusive);
  return directory;
}

/** Gives up a worktree, which may be gone already or half made. A whole one may become its source's `spare`. */
export async function removeWorktree(
  checkoutRoot: string,
  path: string,
  env: Env,
  { spare = true }: { spare?: boolean } = {},
): Promise<void> {
  const home = homeOf(path);
  if (!home || isInside(path, checkoutRoot)) {
    throw new DelegateError(`${path} is not one of Delegate's worktrees: remove it yourself`);
  }
  // The members of a run that was killed need its base until they have stopped.
  using _lock = await lockCopy(path, true);
  const origin = readNote(path, "origin");
  listSpares(home, path).forEach(removeSpare);
  if (spare && origin && tryLstat(origin.source)) keepAsSpare(path, origin.source);
  remove(notePath(path, "origin"));
  removeTree(path);
  removeTree(notesDir(path));
  if (!origin) await unregister(checkoutRoot, path, env);
}
