import { type Failure, failure } from "../agents/failures.ts";
import { emptyTranscript } from "../agents/transcript.ts";
import { messageOf } from "../system/errors.ts";
import { awakeMs } from "../system/timers.ts";
import { beginAttempt, endAttempt } from "./attempts.ts";
import { noteChanges, peekChanges } from "./changes.ts";
import { budgetLeft, canFallBack, fallBack, mendChecks } from "./next_turn.ts";
import type { WorkerRun } from "./run.ts";
import { closeTurn } from "./stages.ts";
import { readReport } from "./verdict/report.ts";
import { takeTurn } from "./worker/turn.ts";

/** Takes turns with one worker after another, and with the checks, until the work passes or nothing is left to try. */
export async function takeRounds(run: WorkerRun): Promise<Failure | undefined> {
  const { job: asked, outcome } = run;
  const { record } = outcome;
  let wholeBrief = asked.brief;
  for (;;) {
    const attempt = beginAttempt(run);
    let error = await takeTurn(run);
    const refusal = await closeTurn(run);
    if (error && refusal) record.warnings.push(refusal.message);
    error ??= refusal;
    endAttempt(run, attempt, error);
    const maxBudgetUsd = budgetLeft(asked, record);
    const canGoOn = !run.signal.aborted && (maxBudgetUsd ?? 1) > 0 && (run.deadline ?? Infinity) > awakeMs();
    if (canGoOn && !refusal && canFallBack(run.job, error)) {
      wholeBrief = run.job.fallbacks![0].brief;
      run.job = { ...fallBack(run.job, { ...record, changes: await peekChanges(run) }), maxBudgetUsd };
    } else {
      await noteChanges(run);
      if (error || !asked.verify?.length) return error;
      if (readReport(outcome.transcript, run.job).claim === "needs_input") return undefined;
      const { missingProgram, runChecks } = await import("./checks/checks.ts");
      error = await runChecks(run).catch((thrown) =>
        failure("internal", `the checks could not be run: ${messageOf(thrown)}`)
      );
      if (error?.kind === "checks_failed") attempt.error = error;
      const missing = error && missingProgram(run);
      if (missing) {
        record.warnings.push(
          `A check needs ${missing}, which is not installed. No further round could help.`,
        );
        return error;
      }
      if (error?.kind !== "checks_failed" || run.round >= (asked.rounds ?? 1)) return error;
      if (!canGoOn) {
        return failure("checks_failed", `${error.message}, and the time or the budget is used up`);
      }
      run.round++;
      run.job = { ...mendChecks(run.job, record, wholeBrief), maxBudgetUsd };
    }
    outcome.transcript = emptyTranscript();
  }
}
