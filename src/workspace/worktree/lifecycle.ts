import type { Env } from "../../system/context.ts";
import { bestEffort, DelegateError, isDelegateError } from "../../system/errors.ts";
import { makePrivateDir, remove } from "../../system/files.ts";
import { ownTempDir } from "../../system/own_temp.ts";
import { basename, dirname, isInside, join, relative, resolve } from "../../system/path.ts";
import { decode, warnOf } from "../../system/text.ts";
import { failureReason, GitError, unlessGitFails, unlessWorkspaceFails } from "../errors.ts";
import { repoContext } from "../git/context.ts";
import { findRepo, findUsableRepo } from "../git/repo.ts";
import { git } from "../git/run.ts";
import { tryListNames, tryLstat, tryReadText } from "../readable.ts";
import type { Repo } from "../types.ts";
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
export function worktreePath(root: string, store: string, id: string, env: Env): string {
  const realStore = Deno.realPathSync(store);
  const base = isInside(root, realStore) ? Deno.realPathSync(ownTempDir("delegate-work", env)) : realStore;
  if (!isInside(root, base)) return join(base, FOLDER, id);
  throw new DelegateError(`a worktree must lie outside ${root}: set DELEGATE_HOME to a directory elsewhere`);
}

/** HEAD, or before the first commit an empty one that no branch holds. */
async function startingCommit(repo: Repo): Promise<string> {
  const context = repoContext(repo, [["user.name", "Delegate"], ["user.email", "delegate@localhost"]]);
  const ask = async (...args: string[]): Promise<string> => decode(await git(context, args, [])).trim();
  return await unlessGitFails(ask("rev-parse", "--verify", "HEAD")) ??
    await ask("commit-tree", "--no-gpg-sign", "-m", "Empty", await ask("mktree"));
}

function checkGitWritable({ commonDir }: Repo): void {
  try {
    const folder = join(commonDir, FOLDER);
    Deno.removeSync(Deno.makeTempFileSync({ dir: tryLstat(folder) ? folder : commonDir }));
  } catch (error) {
    throw new DelegateError(
      `cannot add a worktree, since ${commonDir} is read-only (${failureReason(error)}): ` +
        "run without --worktree, or from where .git can be written",
    );
  }
}

async function register(repo: Repo, path: string): Promise<void> {
  using _registry = await holdRegistry(path);
  checkGitWritable(repo);
  const add = (commit: string): Promise<unknown> =>
    git(repoContext(repo), ["worktree", "add", "--detach", "--no-checkout", path, commit]);
  if (!await unlessGitFails(add("HEAD"))) await add(await startingCommit(repo));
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
  const path = worktreePath(repo.root, store, id, repo.env);
  if (tryLstat(path)) throw new DelegateError(`cannot add a worktree at ${path}: it exists already`);
  const copy: Copy = { checkout: repo.root, worktree: path, store: realStore, unreadable: [], linksBack: [] };
  try {
    await register(repo, path);
    const created = await findRepo(path, repo.env);
    if (!created) throw new GitError("git does not accept it");
    await fillWorktree(copy, repo, created);
    const warn = (what: string, paths: string[]): string[] =>
      warnOf(what, paths.map((path) => relative(repo.root, path)));
    const warnings = [
      ...warn("unreadable files are missing from the worktree", copy.unreadable),
      ...warn("links in the worktree lead back into the checkout", copy.linksBack),
    ];
    return { repo: created, warnings };
  } catch (error) {
    await unlessWorkspaceFails(removeWorktree(repo.root, path, repo.env));
    if (isDelegateError(error)) throw error;
    throw new DelegateError(`cannot make a worktree at ${path}: ${failureReason(error)}`, "storage");
  }
}

/** Some package managers leave directories that even their owner may not write. */
function makeWritable(path: string): void {
  if (!tryLstat(path)?.isDirectory) return;
  bestEffort(() => Deno.chmodSync(path, 0o700));
  for (const name of tryListNames(path)) makeWritable(join(path, name));
}

/** Deletes a worktree that `createWorktree` made, and git's note of it. Either may be gone already. */
export async function removeWorktree(checkoutRoot: string, path: string, env: Env): Promise<void> {
  if (basename(dirname(path)) !== FOLDER || isInside(path, checkoutRoot)) {
    throw new DelegateError(`${path} is not one of Delegate's worktrees: remove it yourself`);
  }
  remove(path);
  if (tryLstat(path)) {
    makeWritable(path);
    Deno.removeSync(path, { recursive: true });
  }
  const repo = await findUsableRepo(checkoutRoot, env);
  if (!repo) return;
  using _registry = await holdRegistry(path);
  // `git worktree remove` refuses submodules and trusts the worker's `.git` file; `prune` would take others too.
  const registry = join(repo.commonDir, FOLDER);
  for (const entry of tryListNames(registry).map((name) => join(registry, name))) {
    const link = tryReadText(join(entry, "gitdir"))?.replace(/\n$/, "");
    if (link && resolve(entry, link) === join(path, ".git")) Deno.removeSync(entry, { recursive: true });
  }
}
