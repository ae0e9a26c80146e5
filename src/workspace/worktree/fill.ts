import { makePrivateDir, remove, writePrivate } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import { readUserText } from "../../system/user_text.ts";
import { repoContext, settingsEnv, userContext } from "../git/context.ts";
import { readIndex } from "../git/index.ts";
import { fromBytes, type GitPath, plain } from "../git/path.ts";
import { findUsableRepo } from "../git/repo.ts";
import { git } from "../git/run.ts";
import { tryLstat, tryReadText, tryStat } from "../readable.ts";
import type { Repo } from "../types.ts";
import { type Copy, copyFiles } from "./files.ts";

const INCLUDE_FILE = ".worktreeinclude";

async function listFiles(repo: Repo, ...args: string[]): Promise<GitPath[]> {
  return fromBytes(await git(repoContext(repo), ["ls-files", "-z", ...args])).split("\0").slice(0, -1);
}

/** The untracked files that `.worktreeinclude` matches, ignored or not. */
async function listIncluded(source: Repo, scratch: string): Promise<GitPath[]> {
  const file = join(source.root, INCLUDE_FILE);
  if (!tryStat(file)) return [];
  const patterns = join(scratch, "include-patterns");
  writePrivate(patterns, readUserText(file, "the list of files to copy"));
  return await listFiles(source, "--others", "--ignored", `--exclude-from=${patterns}`)
    .finally(() => remove(patterns));
}

/**
 * A repository that borrows a nested one's objects. A linked worktree would share its config, where
 * `git submodule update` would then point the user's own submodule at our copy.
 */
async function cloneNested(source: Repo, root: string, gitDir: string): Promise<Repo> {
  makePrivateDir(dirname(gitDir));
  const context = userContext(dirname(root), source.env, {
    ...settingsEnv(source.env, [["core.hooksPath", "/dev/null"], ["core.fsmonitor", ""]]),
    GIT_ALLOW_PROTOCOL: "file",
  });
  const options = ["-q", "--shared", "--no-checkout", "--template=", `--separate-git-dir=${gitDir}`];
  await git(context, ["clone", ...options, "--", source.root, root]);
  makePrivateDir(join(gitDir, "info"));
  for (const name of ["info/exclude", "info/attributes"]) {
    writePrivate(join(gitDir, name), tryReadText(join(source.commonDir, name)) ?? "");
  }
  return { ...source, root, gitDir, commonDir: gitDir };
}

/** Gives an empty work tree the files and the index of `source`, and does the same for repositories inside. */
export async function fillWorktree(copy: Copy, source: Repo, target: Repo): Promise<void> {
  const [index, visible, included] = await Promise.all([
    readIndex(source, repoContext(source), target.gitDir),
    listFiles(source, "--cached", "--others", "--exclude-standard").then((paths) => new Set(paths)),
    listIncluded(source, target.gitDir),
  ]);
  const paths = new Set([...visible, ...included]);
  for (const path of copyFiles(copy, source.root, target.root, paths, (path) => !visible.has(path))) {
    const root = join(source.root, plain(path));
    const nested = tryLstat(join(root, ".git")) && await findUsableRepo(root, source.env);
    if (nested?.root !== root) continue;
    const gitDir = join(target.gitDir, "modules", plain(path));
    await fillWorktree(copy, nested, await cloneNested(nested, join(target.root, plain(path)), gitDir));
  }
  if (!index.bytes.length) return;
  writePrivate(join(target.gitDir, "index"), index.bytes);
  // Without the copies' own times in the index, every `git status` would read every file.
  await git(repoContext(target), ["update-index", "-q", "--unmerged", "--ignore-submodules", "--refresh"]);
}
