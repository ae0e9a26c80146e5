import { attempt, messageOf, UserError } from "../../system/errors.ts";
import { listNames, makePrivateDir, readText, remove } from "../../system/files.ts";
import { ownTempDir } from "../../system/own_temp.ts";
import { basename, dirname, isInside, join, relative, resolve } from "../../system/path.ts";
import { decode } from "../../system/text.ts";
import { lstat } from "../file_state.ts";
import { git, placeOf } from "../git/run.ts";
import { findRepo } from "../git/repo.ts";
import type { Repo } from "../types.ts";
import { warnOf } from "../changes/watched_files.ts";
import type { Copy } from "./files.ts";
import { fillWorktree } from "./fill.ts";

const FOLDER = "worktrees";

/** Git fails when it meets another worktree that is half added or half removed. */
async function holdRegistry(worktree: string): Promise<Disposable> {
  makePrivateDir(dirname(worktree));
  const lock = Deno.openSync(`${dirname(worktree)}.lock`, { write: true, create: true, mode: 0o600 });
  if (!lock.tryLockSync(true)) await lock.lock(true);
  return lock;
}

/** Where a run's worktree goes. */
export function worktreePath(root: string, store: string, id: string): string {
  const realStore = Deno.realPathSync(store);
  const base = isInside(root, realStore) ? Deno.realPathSync(ownTempDir("delegate-work")) : realStore;
  if (!isInside(root, base)) return join(base, FOLDER, id);
  throw new UserError(`a worktree must lie outside ${root}: set DELEGATE_HOME to a directory elsewhere`);
}

/** HEAD, or before the first commit an empty one that no branch holds. */
async function startingCommit(repo: Repo): Promise<string> {
  const place = placeOf(repo, [["user.name", "Delegate"], ["user.email", "delegate@localhost"]]);
  const ask = async (...args: string[]): Promise<string> => decode(await git(place, args, [])).trim();
  return await ask("rev-parse", "--verify", "HEAD")
    .catch(async () => ask("commit-tree", "--no-gpg-sign", "-m", "Empty", await ask("mktree")));
}

function checkGitWritable({ commonDir }: Repo): void {
  try {
    const folder = join(commonDir, FOLDER);
    Deno.removeSync(Deno.makeTempFileSync({ dir: lstat(folder) ? folder : commonDir }));
  } catch (error) {
    throw new UserError(
      `cannot add a worktree, since ${commonDir} is read-only (${messageOf(error)}): ` +
        "run without --worktree, or from where .git can be written",
    );
  }
}

async function register(repo: Repo, path: string): Promise<void> {
  using _registry = await holdRegistry(path);
  checkGitWritable(repo);
  const add = (commit: string): Promise<unknown> =>
    git(placeOf(repo), ["worktree", "add", "--detach", "--no-checkout", path, commit]);
  await add("HEAD").catch(async () => add(await startingCommit(repo)));
}

/**
 * Makes a detached worktree outside the checkout. It starts with the checkout's index and its files as they are on
 * disk, untracked ones included, and the ignored ones that `.worktreeinclude` matches.
 */
export async function createWorktree(
  repo: Repo,
  store: string,
  id: string,
): Promise<{ repo: Repo; warnings: string[] }> {
  makePrivateDir(store);
  const realStore = Deno.realPathSync(store);
  const path = worktreePath(repo.root, store, id);
  if (lstat(path)) throw new UserError(`cannot add a worktree at ${path}: it exists already`);
  const copy: Copy = { checkout: repo.root, worktree: path, store: realStore, unreadable: [], linksBack: [] };
  try {
    await register(repo, path);
    const created = await findRepo(path);
    if (!created) throw new Error("git does not accept it");
    await fillWorktree(copy, repo, created);
    const warn = (what: string, paths: string[]): string[] =>
      warnOf(what, paths.map((path) => relative(repo.root, path)));
    const warnings = [
      ...warn("unreadable files are missing from the worktree", copy.unreadable),
      ...warn("links in the worktree lead back into the checkout", copy.linksBack),
    ];
    return { repo: created, warnings };
  } catch (error) {
    await removeWorktree(repo.root, path).catch(() => {});
    if (error instanceof UserError) throw error;
    throw new UserError(`cannot make a worktree at ${path}: ${messageOf(error)}`, 1);
  }
}

/** Some package managers leave directories that even their owner may not write. */
function makeWritable(path: string): void {
  if (!lstat(path)?.isDirectory) return;
  attempt(() => Deno.chmodSync(path, 0o700));
  for (const name of listNames(path)) makeWritable(join(path, name));
}

/** Deletes a worktree that `createWorktree` made, and git's note of it. Either may be gone already. */
export async function removeWorktree(checkoutRoot: string, path: string): Promise<void> {
  if (basename(dirname(path)) !== FOLDER || isInside(path, checkoutRoot)) {
    throw new UserError(`${path} is not one of Delegate's worktrees: remove it yourself`);
  }
  remove(path);
  if (lstat(path)) {
    makeWritable(path);
    Deno.removeSync(path, { recursive: true });
  }
  const repo = await findRepo(checkoutRoot).catch(() => null);
  if (!repo) return;
  using _registry = await holdRegistry(path);
  // `git worktree remove` refuses submodules and trusts the worker's `.git` file; `prune` would take others too.
  const registry = join(repo.commonDir, FOLDER);
  for (const entry of listNames(registry).map((name) => join(registry, name))) {
    const link = readText(join(entry, "gitdir"))?.replace(/\n$/, "");
    if (link && resolve(entry, link) === join(path, ".git")) Deno.removeSync(entry, { recursive: true });
  }
}
