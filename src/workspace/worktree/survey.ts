// Lists what a copy of a work tree has to hold.
import { remove, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { tryLstat, tryStat } from "../../system/readable.ts";
import { readUserText } from "../../system/user_text.ts";
import { directoryKind } from "../directory_kinds.ts";
import { repoContext } from "../git/context.ts";
import { entryAt, type GitIndex, GITLINK, readIndex } from "../git/index.ts";
import { type GitPath, plain } from "../git/path.ts";
import { findNestedRepo } from "../git/config.ts";
import { listPaths } from "../git/run.ts";
import { readStatus, type Status } from "../git/status.ts";
import type { Repo } from "../types.ts";

const INCLUDE_FILE = ".worktreeinclude";

/** One repository's share. Its paths are relative to its own root. */
export interface Survey {
  repo: Repo;
  /** Its root within the outermost, with a trailing slash. */
  prefix: GitPath;
  index: GitIndex;
  status: Status;
  /** Tracked and untracked paths. */
  visible: GitPath[];
  /** Dependencies, and what `.worktreeinclude` names. */
  cloned: GitPath[];
}

function listFiles(repo: Repo, ...args: string[]): Promise<GitPath[]> {
  return listPaths(repoContext(repo), ["ls-files", "-z", ...args]);
}

/** The untracked files that `.worktreeinclude` matches, ignored or not. */
async function listIncluded(repo: Repo, scratch: string): Promise<GitPath[]> {
  const file = join(repo.root, INCLUDE_FILE);
  if (!tryStat(file)) return [];
  const patterns = join(scratch, "include-patterns");
  writePrivate(patterns, readUserText(file, "the list of files to copy"));
  return await listFiles(repo, "--others", "--ignored", `--exclude-from=${patterns}`)
    .finally(() => remove(patterns));
}

async function listDependencies(repo: Repo, { ignored }: Status): Promise<GitPath[]> {
  const paths = ignored.filter((path) => directoryKind(path) === "dependency");
  return paths.length
    ? await listFiles(repo, "--others", "--", ...paths.map((path) => `:(literal)${plain(path)}`))
    : [];
}

/** Surveys a repository and then those inside it. Without `clones`, no ignored file is listed. */
export async function survey(
  repo: Repo,
  scratch: string,
  clones: boolean,
  prefix: GitPath = "",
): Promise<Survey[]> {
  const context = repoContext(repo);
  const [status, tracked, included, index] = await Promise.all([
    readStatus(context),
    listFiles(repo, "--cached"),
    clones ? listIncluded(repo, scratch) : [],
    readIndex(repo, context, scratch),
  ]);
  const cloned = clones ? [...included, ...await listDependencies(repo, status)] : [];
  const surveys = [{ repo, prefix, index, status, visible: tracked.concat(status.untracked), cloned }];
  const directories = new Set([
    ...index.unwatched.map((at) => entryAt(index, at)).filter(({ mode }) => mode === GITLINK)
      .map(({ path }) => `${path}/`),
    ...status.untracked.concat(cloned).filter((path) => path.endsWith("/")),
  ]);
  for (const path of directories) {
    const root = join(repo.root, plain(path.slice(0, -1)));
    const nested = tryLstat(join(root, ".git")) && await findNestedRepo(root, repo);
    if (nested?.root === root) surveys.push(...await survey(nested, scratch, clones, prefix + path));
  }
  return surveys;
}
