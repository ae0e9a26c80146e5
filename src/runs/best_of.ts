// Several attempts at one task, side by side from one base, of which the best is delivered.
import { type Failure, failure } from "../agents/failures.ts";
import { foldChanges } from "../engine/changes.ts";
import { withBase } from "../engine/copies.ts";
import { withRun } from "../engine/lifecycle.ts";
import { cancellation } from "../engine/limits.ts";
import { budgetLeft, workSoFar } from "../engine/next_turn.ts";
import type { Run } from "../engine/run.ts";
import type { Outcome } from "../engine/types.ts";
import { judgeByEnding } from "../engine/verdict/judge.ts";
import { conflictFailure, secretFailure } from "../engine/verdict/undelivered.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import { failedOf, isDone, type RunRecord } from "../store/record.ts";
import type { ResolvedRequest } from "../store/request.ts";
import { saveRecord } from "../store/write.ts";
import type { Context } from "../system/context.ts";
import { parseDuration } from "../system/duration.ts";
import { isDelegateError } from "../system/errors.ts";
import { Conflict } from "../workspace/snapshot/restore.ts";
import { tidyIfKilled } from "./abandoned.ts";
import { apply } from "./landing/apply.ts";
import { commonFailure, groupJob, type Member, runFor, shareOf, startingState } from "./members.ts";
import type { RunOptions } from "./options.ts";
import { reportOf } from "./run.ts";

/** A binary file counts as one line. */
function linesOf({ lineCounts }: RunRecord): number {
  return lineCounts.reduce(
    (total, count) => total + (count ? Math.max(1, count.added + count.removed) : 1),
    0,
  );
}

/** Lower is better. An attempt that changed nothing passes only because the checks already did. */
function rankOf(record: RunRecord): number[] {
  const failed = failedOf(record.checks).length;
  return [failed, Number(!record.changes?.length), Number(record.status !== "completed"), linesOf(record)];
}

function best(runs: StoredRun[]): StoredRun | undefined {
  return runs.toSorted((a, b) =>
    rankOf(a.record).map((rank, at) => rank - rankOf(b.record)[at]).find(Boolean) ?? 0
  )[0];
}

async function attempt(run: Run, member: Member): Promise<StoredRun[]> {
  const state = { ...startingState(member.request.worker), chosen: false, lines: null as number | null };
  run.outcome.record.candidates!.push(state);
  const ended = await runFor(run, member, state);
  if (ended?.record.changes) state.lines = linesOf(ended.record);
  return ended ? [ended] : [];
}

/** The request for the stronger worker, on the attempt that came closest, if there is time and money for it. */
function escalated(
  request: ResolvedRequest,
  runs: StoredRun[],
  record: RunRecord,
): ResolvedRequest | undefined {
  const closest = best(runs.filter(({ record }) => record.error?.kind === "checks_failed"));
  const { escalation, timeout } = request;
  const usd = budgetLeft(request, record);
  const seconds = timeout
    ? Math.floor((parseDuration(timeout, "timeout") - Date.now() + Date.parse(record.startedAt)) / 1000)
    : Infinity;
  if (!escalation || !closest || (usd ?? 1) <= 0 || seconds <= 0) return undefined;
  return {
    ...shareOf(request, escalation),
    task: `${request.task}\n${workSoFar(closest.record)}`,
    buildsOn: closest.id,
    maxBudgetUsd: usd,
    timeout: timeout && `${seconds}s`,
  };
}

/** Makes the winner's work, report and session the run's own. */
async function adopt(run: Run, winner: StoredRun): Promise<void> {
  const { outcome } = run;
  const { record } = outcome;
  const { agent, model, sessionId, checks, enforcedBy, exit, view, discarded, warnings, status, request } =
    winner.record;
  Object.assign(record, { agent, model, sessionId, checks, enforcedBy, exit, view, discarded });
  record.request = { ...record.request!, worker: request!.worker, agentOptions: request!.agentOptions };
  record.warnings.push(...warnings);
  outcome.report = reportOf(winner);
  outcome.unproven = status === "unproven";
  await foldChanges(run, [winner.dir]);
  for (const candidate of record.candidates!) candidate.chosen = candidate.runId === winner.id;
  saveRecord(outcome.dir, record);
}

async function deliver({ job, outcome: { record } }: Run, winner: StoredRun): Promise<Failure | undefined> {
  const refusal = secretFailure(record.id, winner.record.secretFiles ?? []);
  if (refusal) return refusal;
  try {
    record.applied = (await apply(winner.id, job.context)).applied;
  } catch (error) {
    if (!isDelegateError(error)) throw error;
    return error instanceof Conflict ? conflictFailure(record.id, error) : failure("storage", error.message);
  }
}

async function compete(
  run: Run,
  request: ResolvedRequest,
  options: RunOptions,
): Promise<Failure | undefined> {
  const { record } = run.outcome;
  const start = (share: ResolvedRequest): Promise<StoredRun[]> =>
    attempt(run, { request: { ...share, worktree: true }, options });
  const runs = (await Promise.all(request.sideBySide!.map((worker) => start(shareOf(request, worker)))))
    .flat();
  const passed = (): StoredRun[] => runs.filter(({ record }) => isDone(record.status) && record.changes);
  const stronger = !passed().length && !run.signal.aborted && escalated(request, runs, record);
  if (stronger) runs.push(...await start(stronger));
  if (run.signal.aborted) return cancellation(run.signal);
  const winner = best(passed());
  if (!winner) {
    return commonFailure(
      record.candidates!,
      failure("checks_failed", "no attempt finished and passed the checks"),
    );
  }
  await adopt(run, winner);
  for (const { dir } of runs.filter((each) => each !== winner)) {
    saveRecord(dir, { ...readRecord(dir)!, isOutdone: true });
  }
  return request.worktree ? undefined : await deliver(run, winner);
}

/** Runs a best-of in this process. As a batch's task it stands on the batch's base. */
export function runBestOf(request: ResolvedRequest, options: RunOptions, context: Context): Promise<Outcome> {
  const job = groupJob(request, options, context, "best-of");
  job.record.candidates = [];
  return withRun(job, options, (run) => {
    run.outcome.record.changes = [];
    if (options.worktreePlan?.base) return compete(run, request, options);
    tidyIfKilled(run);
    return withBase(
      run,
      (base) => compete(run, request, { ...options, worktreePlan: { base, temporary: true } }),
    );
  }, judgeByEnding);
}
