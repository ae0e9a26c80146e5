// The commits that stand for runs.
import { entriesOfMembers, readEntries, type StoredRun } from "../../store/read.ts";
import { isDone } from "../../store/record.ts";
import { DelegateError } from "../../system/errors.ts";
import { isInside } from "../../system/path.ts";
import { oneLine, printable, warnOf } from "../../system/text.ts";
import { pathIn } from "../../workspace/disk.ts";
import { type GitPath, plain } from "../../workspace/git/path.ts";
import type { Commits, Draft, Staged } from "../../workspace/landing/commits.ts";
import { readSnapshot } from "../../workspace/snapshot/read.ts";
import { refuseUnsaved } from "../../workspace/snapshot/restore.ts";
import type { Repo } from "../../workspace/types.ts";
import { hasWork, renamesOf } from "./shared.ts";

const MAX_SUBJECT = 72;
/** The files that say what git's hooks run. */
const HOOK_SETTINGS =
  /(^|\/)(\.husky\/|\.githooks\/|\.pre-commit-config\.yaml$|\.?lefthook|\.?lint-?staged|\.?simple-git-hooks)/;

/** The summary's first sentence, and the rest below it. */
function commitMessage({ record: { summary, objective } }: StoredRun): string {
  const text = printable(summary.trim() || objective);
  const [first] = text.split(/(?<=[.!?])\s|\n/);
  const subject = oneLine(first.replace(/^[-*#\s]+|\.$/g, ""), MAX_SUBJECT) || "Apply delegated changes";
  return `${subject}\n\n${subject.endsWith("…") ? text : text.slice(first.length).trim()}`.trimEnd() + "\n";
}

function draftOf(run: StoredRun, chosen: Set<GitPath> | undefined): Draft {
  const edits = readSnapshot(run.dir).filter(({ path }) => chosen?.has(path) ?? true);
  refuseUnsaved(edits, "use plain apply");
  const paths = new Set(edits.map(({ path }) => plain(path)));
  return {
    message: commitMessage(run),
    edits,
    renames: renamesOf(run).filter(({ path }) => paths.has(path)),
  };
}

function tasksOf({ dir, record }: StoredRun): StoredRun[] {
  const done = record.tasks!.filter(({ status }) => isDone(status));
  return readEntries(entriesOfMembers(done, dir)).filter((task) =>
    task.record.access !== "read" && !(task.record.applied && !record.applied) && hasWork(task)
  ).toArray();
}

/** A commit for each run or, with `byTask`, for each task of a batch. Refuses where HEAD has it all. */
export async function stageRuns(
  commits: Commits,
  runs: StoredRun[],
  byTask: boolean,
  chosen?: Set<GitPath>,
): Promise<Staged[]> {
  const draft = (run: StoredRun): Draft => draftOf(run, chosen);
  let staged = await commits.stage(runs.map(draft));
  if (!staged.length) {
    throw new DelegateError(
      "there is nothing to commit: HEAD has these changes already, or git ignores them",
    );
  }
  if (byTask && runs.some(({ record }) => record.tasks)) {
    const { tree } = staged.at(-1)!;
    staged = await commits.stage(runs.flatMap((run) => run.record.tasks ? tasksOf(run) : [run]).map(draft));
    if (staged.at(-1)?.tree !== tree) staged.push({ tree, message: "Take in what the checks rewrote\n" });
  }
  return staged;
}

/** A commit runs the hooks with the user's rights, so none of them may be the worker's. */
export function checkHooks(runs: StoredRun[], { root, hooksDir }: Repo): void {
  const paths = runs.flatMap(({ dir }) => readSnapshot(dir)).map(({ path }) => path)
    .filter((path) => HOOK_SETTINGS.test(path) || isInside(hooksDir, pathIn(root, path)));
  const [what] = warnOf("the run changed what git's hooks run", paths.map(plain));
  if (what) {
    throw new DelegateError(`${what}. Read that and commit yourself, or pass --branch, which runs no hook`);
  }
}
