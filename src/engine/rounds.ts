import { type Failure, failure } from "../agents/failures.ts";
import { emptyTranscript } from "../agents/transcript.ts";
import { messageOf } from "../system/errors.ts";
import { awakeMs } from "../system/timers.ts";
import { beginAttempt, endAttempt } from "./attempts.ts";
import { noteChanges, peekChanges } from "./changes.ts";
import { cancellation } from "./limits.ts";
import { budgetLeft, canFallBack, failedChecks, fallBack, goOn, handOver } from "./next_turn.ts";
import { noteQuota, passOverExhausted, resetToAwait, sleepUntil } from "./quota.ts";
import type { WorkerRun } from "./run.ts";
import { closeTurn } from "./stages.ts";
import type { WorkerJob } from "./types.ts";
import { UNPROVEN } from "./verdict/judge.ts";
import { readReport } from "./verdict/report.ts";
import { hasUnread } from "./worker/steering.ts";
import { takeTurn } from "./worker/turn.ts";

const INTERRUPTED = "\nYou were interrupted. Your edits so far are in the tree. Go on with the task.\n";

/** Whether the run has the time and the money for another turn. `asked` is its first job. */
function canGoOn({ signal, deadline = Infinity, outcome }: WorkerRun, asked: WorkerJob): boolean {
  return !signal.aborted && (budgetLeft(asked, outcome.record) ?? 1) > 0 && deadline > awakeMs();
}

function nextTurn(run: WorkerRun, asked: WorkerJob, job: WorkerJob): void {
  run.job = { ...job, maxBudgetUsd: budgetLeft(asked, run.outcome.record) };
  run.outcome.transcript = emptyTranscript();
}

/** A session whose model has not answered may not have been saved, so that turn is taken again. */
function resumed({ job, outcome: { record, transcript } }: WorkerRun): WorkerJob {
  const hasBegun = transcript.toolCalls || transcript.finished && !transcript.failure;
  return hasBegun ? goOn(job, record, INTERRUPTED) : { ...job, newSession: undefined };
}

/** Takes turns until a worker has reported, or none can. Returns why the work failed, if it did. */
async function work(run: WorkerRun, asked: WorkerJob): Promise<Failure | undefined> {
  const { record, dir } = run.outcome;
  for (;;) {
    await passOverExhausted(run);
    const attempt = beginAttempt(run);
    let error = await takeTurn(run);
    endAttempt(run, attempt, error);
    await noteQuota(run, error);
    if ((error ? error.kind === "steered" : hasUnread(dir)) && canGoOn(run, asked)) {
      // The view stays open: half a turn is nothing to deliver.
      await run.containment.killStrays();
      nextTurn(run, asked, resumed(run));
      continue;
    }
    if (error?.kind === "steered" && run.signal.aborted) error = cancellation(run.signal);
    const refusal = await closeTurn(run);
    if (error && refusal) record.warnings.push(refusal.message);
    attempt.error = (error ??= refusal) ?? null;
    const mayRetry = !refusal && canGoOn(run, asked);
    if (mayRetry && canFallBack(run.job, error)) {
      nextTurn(run, asked, fallBack(run.job, { ...record, changes: await peekChanges(run) }));
      continue;
    }
    // Before any sleep, so that what the user saves meanwhile is no part of the run.
    await noteChanges(run);
    run.round++;
    const resetsAt = mayRetry && resetToAwait(run, error);
    if (!resetsAt) return error;
    await sleepUntil(run, resetsAt);
    if (run.signal.aborted) return cancellation(run.signal);
    nextTurn(run, asked, resumed(run));
  }
}

/** Runs the checks. `isFinal` is set where no further round could make them pass. */
async function check(run: WorkerRun): Promise<{ error?: Failure; isFinal?: boolean }> {
  const { record } = run.outcome;
  const { missingProgram, runChecks } = await import("./checks/checks.ts");
  const error = await runChecks(run).catch((thrown) =>
    failure("internal", `the checks could not be run: ${messageOf(thrown)}`)
  );
  if (error?.kind !== "checks_failed") return { error, isFinal: Boolean(error) };
  record.attempts.at(-1)!.error = error;
  const missing = missingProgram(run);
  if (missing) {
    record.warnings.push(`A check needs ${missing}, which is not installed. No further round could help.`);
  }
  return { error, isFinal: Boolean(missing) };
}

/** Takes turns with one worker after another, and with the checks, until the work passes or nothing is left to try. */
export async function takeRounds(run: WorkerRun): Promise<Failure | undefined> {
  const { job: asked, outcome } = run;
  const { record, dir } = outcome;
  const { rounds = 1 } = asked;
  for (let left = rounds;;) {
    const failed = await work(run, asked);
    if (failed || !asked.verify?.length) return failed;
    if (readReport(outcome.transcript, run.job).claim === "needs_input") return undefined;
    const { error, isFinal } = await check(run);
    const { job } = run;
    // A message that came during the checks has a turn of its own, which is no round.
    const hasTurn = hasUnread(dir) || error && --left > 0;
    if (isFinal || !hasTurn && !(error && job.escalation)) return error;
    if (!canGoOn(run, asked)) {
      return error && failure("checks_failed", `${error.message}, and the time or the budget is used up`);
    }
    if (!hasTurn) left = rounds;
    nextTurn(
      run,
      asked,
      hasTurn
        ? goOn(job, record, failedChecks(record))
        : { ...handOver(job, job.escalation!, record), escalation: undefined, fallbacks: [] },
    );
    // They spoke of files that are about to change.
    if (!error) record.checks = [];
    record.warnings = record.warnings.filter((text) => !text.startsWith(UNPROVEN));
    outcome.unproven = false;
  }
}
