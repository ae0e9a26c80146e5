import { type Failure, failure } from "../agents/failures.ts";
import type { Sandbox } from "../confine/sandbox.ts";
import { messageOf } from "../system/errors.ts";
import { awakeMs } from "../system/timers.ts";
import { beginAttempt, endAttempt } from "./attempts.ts";
import { noteChanges, peekChanges } from "./changes.ts";
import { runChecks } from "./checks/checks.ts";
import { budgetLeft, canFallBack, fallBack, mendChecks } from "./next_turn.ts";
import { emptyTranscript, type Run } from "./open_run.ts";
import { readReport } from "./verdict/report.ts";
import { takeTurn } from "./worker/turn.ts";

/** Takes turns with one worker after another, and with the checks, until the work passes or nothing is left to try. */
export async function work(run: Run, sandbox: Sandbox | undefined): Promise<Failure | undefined> {
  const { task: asked, outcome } = run;
  const { record } = outcome;
  let wholeBrief = asked.brief;
  for (;;) {
    const attempt = beginAttempt(run);
    let error = await takeTurn(run);
    if (error?.kind === "rate_limit") error = { ...error, resetsAt: outcome.transcript.resetsAt };
    endAttempt(run, attempt, error);
    const maxBudgetUsd = budgetLeft(asked, record);
    const canGoOn = !run.hooks.signal?.aborted && (maxBudgetUsd ?? 1) > 0 &&
      (run.deadline ?? Infinity) > awakeMs();
    if (canGoOn && canFallBack(run.task, error)) {
      wholeBrief = run.task.fallbacks![0].brief;
      run.task = { ...fallBack(run.task, { ...record, changes: await peekChanges(run) }), maxBudgetUsd };
    } else {
      await noteChanges(run);
      if (
        error || !asked.verify?.length || readReport(outcome.transcript, run.task).claim === "needs_input"
      ) return error;
      error = await runChecks(run, sandbox).catch((thrown) =>
        failure("internal", `the checks could not be run: ${messageOf(thrown)}`)
      );
      if (error?.kind === "checks_failed") attempt.error = error;
      if (error?.kind !== "checks_failed" || run.round >= (asked.rounds ?? 1)) return error;
      if (!canGoOn) {
        return failure("checks_failed", `${error.message}, and the time or the budget is used up`);
      }
      run.round++;
      run.task = { ...mendChecks(run.task, record, wholeBrief), maxBudgetUsd };
    }
    outcome.transcript = emptyTranscript();
  }
}
