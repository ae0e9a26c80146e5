// Whether a pass holds without the run's own changes to what judges it.
import type { Failure } from "../../agents/failures.ts";
import { siblingDir } from "../../store/files.ts";
import { readRecord, type StoredRun } from "../../store/read.ts";
import { join, relative, sep } from "../../system/path.ts";
import { tryReadText } from "../../system/readable.ts";
import { warnOf } from "../../system/text.ts";
import { editedPackages } from "../../workspace/changes/packages.ts";
import { isManifest } from "../../workspace/directory_kinds.ts";
import type { Edit } from "../../workspace/edit.ts";
import { plain } from "../../workspace/git/path.ts";
import { netEdits } from "../../workspace/snapshot/fold.ts";
import { readSnapshot } from "../../workspace/snapshot/read.ts";
import type { Run } from "../run.ts";
import { UNPROVEN } from "../verdict/judge.ts";
import { restoringEdits, scriptsIn } from "./judging_files.ts";
import { checkThrowaway } from "./throwaway.ts";

type Subject = Pick<StoredRun, "dir" | "record">;

/** The run whose task this one goes on with: by a follow-up, by `--from`, or by `--from` a review of it. */
function earlierId({ dir, record: { follows, request } }: Subject): string | undefined {
  const from = request?.from;
  return follows ?? (from && (readRecord(siblingDir(dir, from))?.request?.review?.run ?? from));
}

/** The directories of the unproven or failed runs that a run builds on, oldest first. */
function earlierDirs(subject: Subject): string[] {
  const id = earlierId(subject);
  if (!id) return [];
  const dir = siblingDir(subject.dir, id);
  const record = readRecord(dir);
  const counts = record && record.status !== "completed" && !record.request?.allowTestEdits &&
    (record.applied || subject.record.follows && record.worktree);
  return counts ? [...earlierDirs({ dir, record }), dir] : [];
}

/** The scripts that the checks run, by themselves or through the package's scripts or the Makefile. */
function scriptsOfChecks({ job: { verify = [] } }: Run, { record }: Subject): Set<string> {
  const below = relative(record.repo ?? record.cwd, record.cwd).replaceAll(sep, "/");
  const commands = verify.join("\n");
  const recipes = [
    /\b(npm|pnpm|yarn|bun)\b/.test(commands) &&
    tryReadText(join(record.cwd, "package.json"))?.match(
      /"(pre|post)?(test|lint|check|type)[^"]*"\s*:\s*".*/g,
    )?.join("\n"),
    /\bmake\b/.test(commands) &&
    tryReadText(join(record.cwd, "Makefile"))?.match(/^(test|lint|check).*(\n\t.*)+/gm)?.join("\n"),
  ];
  return new Set(scriptsIn([commands, ...recipes.filter(Boolean)].join("\n"), below));
}

function doubt({ outcome }: Run, reason: string, paths: string[]): void {
  outcome.unproven ||= paths.length > 0;
  outcome.record.warnings.push(...warnOf(`${UNPROVEN} ${reason}`, paths));
}

/**
 * After a pass, runs the checks again with the subject's changes to tests and checks taken back, and marks the run
 * unproven if they then fail. Returns why they were stopped, if they were.
 */
export async function prove(run: Run, subject: Subject): Promise<Failure | undefined> {
  const { job: { allowTestEdits, access, context }, outcome, installed } = run;
  if (access === "read") return undefined;
  if (installed && !subject.record.changes?.some(({ path }) => isManifest(path))) {
    doubt(
      run,
      "installed packages were edited, which no other checkout will have",
      editedPackages(installed),
    );
  }
  if (allowTestEdits === true) return undefined;
  const allowed = new Set(allowTestEdits || []);
  // Work that it took over from another worker's worktree is delivered as its own.
  const takenOver = !subject.record.follows && run.job.worktree?.continues?.dir || [];
  const dirs = new Set([earlierDirs(subject), takenOver, subject.dir].flat());
  const saved = [...dirs].flatMap(readSnapshot).filter(({ path, kept }) => kept && !allowed.has(plain(path)));
  const restoring: Edit[] = restoringEdits(
    await netEdits(saved, outcome.dir, context.env),
    scriptsOfChecks(run, subject),
  );
  if (!restoring.length) return undefined;
  const paths = restoring.map(({ path }) => plain(path));
  const advice = "Read them, or pass --allow-test-edits if changing them is the task";
  if (!run.tree && !run.repo) {
    return void doubt(
      run,
      `outside git they cannot be tried without the run's changes to these. ${advice}`,
      paths,
    );
  }
  const { error } = await checkThrowaway(run, restoring);
  if (error?.kind === "cancelled" || error?.kind === "timeout") return error;
  if (error) doubt(run, `not without the run's changes to these. ${advice}`, paths);
}
