// What a worker of the `review` type gets: the same diff as `delegate review`, in a file, and what else its task may mean.
import type { Context } from "../../system/context.ts";
import { replaceFile } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { unlessGitFails } from "../../workspace/errors.ts";
import { commitOf, refuseShallow } from "../../workspace/git/branch_base.ts";
import { patchesBetween } from "../../workspace/git/file_patches.ts";
import { namedRevisions, recentCommits } from "../../workspace/git/history.ts";
import { repoOf } from "../../workspace/git/repo.ts";
import type { Repo } from "../../workspace/types.ts";
import { commitDiff, currentDiffs, patchesIn } from "./diffs.ts";
import { fit, omissions } from "./fit.ts";
import type { Diff, Subject } from "./types.ts";

const MAX_DIFF_BYTES = 2 * 1024 ** 2;

/** The change that a word of the task names, if it is a commit or a range after all. */
async function namedDiff(repo: Repo, revision: string): Promise<Diff[]> {
  if (!/\.\.|^HEAD/.test(revision)) {
    return await commitOf(repo, revision) ? [await commitDiff(repo, revision)] : [];
  }
  const patches = await unlessGitFails(patchesBetween(repo, revision));
  return patches ? [{ base: revision, about: `git diff ${revision}`, patches }] : [];
}

async function diffsFor(repo: Repo, task: string, layers: string[]): Promise<Diff[]> {
  const diffs = [
    ...layers.map((dir) => ({ base: "HEAD", about: "an earlier task", patches: patchesIn(dir) })),
    ...(await Promise.all(namedRevisions(task).map((revision) => namedDiff(repo, revision)))).flat(),
    ...await Promise.all((await currentDiffs(repo)).map((make) => make())),
  ];
  if (diffs.length || !await commitOf(repo, "HEAD")) return diffs;
  if (!await commitOf(repo, "HEAD^")) await refuseShallow(repo, "the change to review");
  return [await commitDiff(repo, "HEAD")];
}

/** Leaves the diffs in `dir`, after those of the runs in `layers`. Gives the prompt's line, and what they hold. */
export async function provideHistory(
  task: string,
  context: Context,
  dir: string,
  layers: string[] = [],
): Promise<{ note: string; reviewed?: Subject["reviewed"] } | undefined> {
  const repo = await repoOf(context);
  if (!repo) return undefined;
  const diffs = await diffsFor(repo, task, layers);
  const parts = await Promise.all(diffs.map((diff) => fit(diff, MAX_DIFF_BYTES, repo, context)));
  const path = join(dir, "review.diff");
  const texts = parts.map((part) => `===== ${part.reviewed.about} =====\n${omissions(part)}${part.patch}\n`);
  replaceFile(path, `${texts.join("")}===== recent commits =====\n${await recentCommits(repo)}\n`);
  const all = (key: "files" | "omitted"): string[] => [
    ...new Set(parts.flatMap(({ reviewed }) => reviewed[key])),
  ];
  const about = [...new Set(diffs.map(({ about }) => about))].join("; ");
  return {
    note: `Diffs and recent history are in ${path}`,
    reviewed: diffs[0] && { base: diffs[0].base, about, files: all("files"), omitted: all("omitted") },
  };
}
