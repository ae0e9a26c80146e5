import { type Failure, failure } from "../../agents/failures.ts";
import type { Status } from "../../store/record.ts";
import { counted, warnOf } from "../../system/text.ts";
import { advise } from "./advice.ts";
import { describeIgnored, isAllHeld } from "../view/held.ts";
import { readAnswer, readReport } from "./report.ts";
import type { Run, WorkerRun } from "../run.ts";
import { isTestFile } from "./test_files.ts";

/** How the warnings for an unproven pass begin. */
export const UNPROVEN = "The checks pass, but";

const STOP_STATUSES: Partial<Record<Failure["kind"], Status>> = {
  timeout: "timeout",
  stalled: "timeout",
  cancelled: "cancelled",
};

/** Settles the run's status, error and warnings, from how the worker ended and what it changed. */
export async function judge(run: WorkerRun, workerFailure: Failure | undefined): Promise<void> {
  const { job, outcome, secrets: { masker } } = run;
  const { record, transcript, disturbed } = outcome;
  // The streams are masked already, but a CLI may send a value in several events.
  transcript.message &&= masker.mask(transcript.message);
  outcome.stderrTail = outcome.stderrTail.map((line) => masker.mask(line));
  const { claim, report: written } = job.readAnswer && !workerFailure
    ? await readAnswer(transcript, job, record)
    : readReport(transcript, job);
  const report = masker.mask(written);
  const isPrivate = record.view === "private";
  let error = workerFailure;
  if (!error && !report.trim() && (job.structured || !record.changes?.length && !record.ignored.length)) {
    error = failure(
      "no_output",
      `${job.agent.binary} ended with no ${job.structured ? "report" : "message and no change"}`,
    );
  }
  if (job.access === "read" && outcome.dispatched) {
    if (disturbed && !record.enforcedBy) {
      error ??= failure(
        "read_only_violation",
        isPrivate
          ? "a read-only worker wrote in its view; none of that was delivered"
          : "the repository changed during a read-only run that nothing enforced",
      );
    } else if (disturbed) {
      record.warnings.push(
        isPrivate
          ? "The read-only worker wrote in its view. None of that was delivered."
          : "The repository changed during this read-only run: by the worker, or by someone else.",
      );
    } else if (disturbed === null) {
      record.warnings.push(
        "The read-only check could not inspect everything, so a change may have been missed.",
      );
    }
  }
  if (transcript.deniedTools.length) {
    const { length } = transcript.deniedTools;
    const tools = [...new Set(transcript.deniedTools)].join(", ");
    record.warnings.push(`The worker was denied ${counted(length, "tool call")} (${tools}).`);
  }
  // Checks that pass have been tried without these changes.
  const isSettled = job.allowTestEdits || record.checks.length && !workerFailure;
  const tests = isSettled
    ? []
    : record.changes?.filter(({ kind, path, from }) => kind !== "added" && isTestFile(from ?? path)) ?? [];
  record.warnings.push(
    ...warnOf(
      "test files were changed or deleted; check that none was weakened",
      tests.map(({ path, from }) => from ?? path),
    ),
  );
  if (!error && job.access !== "read" && record.changes?.length === 0 && !record.ignored.length) {
    record.warnings.push("The worker changed nothing.");
  }
  if (isPrivate || job.worktree) record.warnings.push(...describeIgnored(record));
  else {
    // What was destroyed has a warning of its own.
    const written = record.ignored.filter(({ path, kind }) =>
      kind !== "deleted" && !record.discarded?.includes(path)
    );
    record.warnings.push(...warnOf("written outside the patch", written.map(({ path }) => path)));
  }
  Object.assign(outcome, { report, claim });
  record.error = error ? await advise(job, { ...error, message: masker.mask(error.message) }) : null;
  const claimed = claim ?? (job.structured ? "partial" : "completed");
  const own = claimed === "completed" && job.access !== "read" && isAllHeld(record) ? "partial" : claimed;
  record.status = error ? STOP_STATUSES[error.kind] ?? "failed" : own;
  if (
    !error || error.kind === "checks_failed" || error.kind === "stalled" && record.checks.at(-1)?.exitCode
  ) record.claim = own;
}

/** Settles a run that had no worker of its own. */
export function judgeByEnding({ outcome: { record } }: Run, ending: Failure | undefined): void {
  record.error = ending ?? null;
  if (!ending || ending.kind === "checks_failed") record.claim = "completed";
  record.status = ending ? STOP_STATUSES[ending.kind] ?? "failed" : "completed";
}
