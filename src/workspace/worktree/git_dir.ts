// Gives a copy a git directory of its own (gitrepository-layout), which only borrows the user's objects.
import { makePrivateDir, writePrivate } from "../../system/files.ts";
import { dirname, join, relative, sep } from "../../system/path.ts";
import { ifReadable, tryListNames, tryStat } from "../../system/readable.ts";
import { repoContext, type Setting } from "../git/context.ts";
import { fromBytes, plain, quoted, toBytes, toGitPath } from "../git/path.ts";
import { git } from "../git/run.ts";
import type { Repo } from "../types.ts";
import { configFor } from "./git_config.ts";
import { BORROWED } from "./notes.ts";
import type { Survey } from "./survey.ts";

/** Taken over as they are. `git-crypt` and transcrypt's `crypt` hold what those filters need. */
const SHARED = ["info/exclude", "info/attributes", "info/grafts", "shallow", "logs/refs/stash", "hooks"];
const FILTER_STATE = ["git-crypt", "crypt"];

/** Follows links, so that nothing in the copy leads to the user's files. */
function copyTree(from: string, to: string): void {
  const info = from.endsWith(".sample") ? undefined : tryStat(from);
  if (info?.isDirectory) {
    for (const name of tryListNames(from)) {
      copyTree(join(from, name), join(to, name));
    }
  }
  if (!info?.isFile) return;
  makePrivateDir(dirname(to));
  ifReadable(() => Deno.copyFileSync(from, to));
}

function slashed(path: string): string {
  return toGitPath(path.replaceAll(sep, "/"));
}

/** Writes all but the index. `objects` is the directory that it borrows from. */
export async function makeGitDir({ repo, status }: Survey, target: Repo, objects: string): Promise<void> {
  const { root, gitDir } = target;
  const isApart = gitDir !== join(root, ".git");
  const added: Setting[] = isApart ? [["core.worktree", slashed(relative(gitDir, root))]] : [];
  const [config, refs] = await Promise.all([
    configFor(repo, [...added, ["gc.auto", "0"], ["maintenance.auto", "false"]]),
    git(repoContext(repo), ["for-each-ref", "--format=%(objectname) %(refname) %(symref)"]),
  ]);
  const write = (name: string, text: string): void => {
    makePrivateDir(dirname(join(gitDir, name)));
    writePrivate(join(gitDir, name), toBytes(text));
  };
  for (const name of ["refs/heads", "info", BORROWED]) makePrivateDir(join(gitDir, name));
  write("config", config);
  write("HEAD", status.branch === "(detached)" ? `${status.head}\n` : `ref: refs/heads/${status.branch}\n`);
  // In a view the first path is this directory itself, which git passes over.
  write("objects/info/alternates", `${quoted(slashed(objects))}\n../${BORROWED}\n`);
  let packed = "";
  for (const [, id, name, leadsTo] of fromBytes(refs).matchAll(/([^ ]+) ([^ ]+) ([^\n]*)\n/g)) {
    if (leadsTo) write(plain(name), `ref: ${leadsTo}\n`);
    else packed += `${id} ${name}\n`;
  }
  write("packed-refs", packed);
  for (const name of [...SHARED, ...FILTER_STATE]) copyTree(join(repo.commonDir, name), join(gitDir, name));
  for (const name of ["info/sparse-checkout", ...repo.gitDir === repo.commonDir ? [] : FILTER_STATE]) {
    copyTree(join(repo.gitDir, name), join(gitDir, name));
  }
  if (isApart) writePrivate(join(root, ".git"), toBytes(`gitdir: ${slashed(relative(root, gitDir))}\n`));
}
