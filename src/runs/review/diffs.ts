// Which change a review is of.
import type { StoredRun } from "../../store/read.ts";
import { DelegateError } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { counted, quote } from "../../system/text.ts";
import { commitOf, findFork, type Fork, parentOf } from "../../workspace/git/branch_base.ts";
import {
  type FilePatch,
  patchesBetween,
  splitPatch,
  untrackedPatches,
} from "../../workspace/git/file_patches.ts";
import { PATCH_FILE } from "../../workspace/snapshot/names.ts";
import type { Repo } from "../../workspace/types.ts";
import { filesGone, knownChanges } from "../diff.ts";
import type { Diff } from "./types.ts";

async function workTreeSince(repo: Repo, commit: string | undefined): Promise<FilePatch[]> {
  return (await Promise.all([patchesBetween(repo, commit), untrackedPatches(repo)])).flat();
}

/** All since a fork, committed or not. */
export async function branchDiff(repo: Repo, { ref, commit, ahead }: Fork): Promise<Diff> {
  const about = `all since ${ref} (${commit.slice(0, 8)}, ${counted(ahead, "commit")})`;
  return { base: ref, about, patches: await workTreeSince(repo, commit) };
}

/** The uncommitted change, and the branch against its base, as far as they exist. */
export async function currentDiffs(repo: Repo): Promise<(() => Diff | Promise<Diff>)[]> {
  const [patches, fork] = await Promise.all([
    commitOf(repo, "HEAD").then((head) => workTreeSince(repo, head)),
    findFork(repo),
  ]);
  const about = `the uncommitted change against HEAD${
    fork ? `, not the ${counted(fork.ahead, "commit")} since ${fork.ref}` : ""
  }`;
  return [
    ...patches.length ? [() => ({ base: "HEAD", about, patches })] : [],
    ...fork ? [() => branchDiff(repo, fork)] : [],
  ];
}

/** One commit against its first parent. */
export async function commitDiff(repo: Repo, revision: string): Promise<Diff & { commit: string }> {
  const commit = await commitOf(repo, revision);
  if (!commit) throw new DelegateError(`there is no commit ${quote(revision)}: fetch it, or name another`);
  const parent = await parentOf(repo, commit);
  const about = `the commit ${commit.slice(0, 8)}${parent ? ` against ${parent.slice(0, 8)}` : ""}`;
  return { commit, base: parent ?? "nothing", about, patches: await patchesBetween(repo, parent, commit) };
}

/** The patch in a run's directory. */
export function patchesIn(dir: string): FilePatch[] {
  return splitPatch(readText(join(dir, PATCH_FILE)) ?? "");
}

/** What a run changed. Its patch lacks very large files. */
export function runDiff(run: StoredRun): Diff {
  const changes = knownChanges(run);
  const found = new Map(patchesIn(run.dir).map((patch) => [patch.path, patch]));
  if (changes.length && !found.size) {
    throw filesGone(run.id, "patch", "review the files with delegate review");
  }
  const patches = changes.map(({ path }) =>
    found.get(path) ?? { path, isNew: false, size: 0, read: () => undefined }
  );
  return { base: `run ${run.id}`, about: `what run ${run.id} changed`, patches };
}
