import type { Usage } from "../agents/events.ts";
import type { Failure } from "../agents/failures.ts";
import { sum } from "../agents/shared/values.ts";
import type { Agent } from "../agents/types.ts";
import type { Attempt, RunRecord } from "../store/record.ts";
import { runsOfSession } from "../store/sessions.ts";
import { saveRecord } from "../store/write.ts";
import type { Context } from "../system/context.ts";
import type { WorkerRun } from "./run.ts";

/** The sum of those figures that are known, without the noise of binary fractions; null if none is. */
export function totalOf(figures: unknown[]): number | null {
  const value = figures.reduce<number | null>((total, figure) => sum(total, figure), null);
  return value && Number(value.toFixed(9));
}

/** The sum of several usages. A figure that none of them has stays unknown. */
export function totalUsage(usages: (Usage | null)[]): Usage | null {
  const total = (figure: keyof Usage): number | null => totalOf(usages.map((usage) => usage?.[figure]));
  if (!usages.some(Boolean)) return null;
  return {
    inputTokens: total("inputTokens"),
    cachedInputTokens: total("cachedInputTokens"),
    outputTokens: total("outputTokens"),
    costUsd: total("costUsd"),
  };
}

/** A turn's own share of figures that the CLI gives as the session's running totals. */
function ownShare(agent: Agent, reported: Usage, before: Usage | null | undefined): Usage {
  const share = { ...reported };
  for (const figure of agent.capabilities.cumulative ?? []) {
    const [now, earlier] = [reported[figure], before?.[figure] ?? 0];
    // A total that has fallen was started afresh.
    if (now !== null && now >= earlier) share[figure] = totalOf([now, -earlier]);
  }
  return share;
}

/** The totals that the run's session last reported, in this run or an earlier one. */
function earlierTotals(record: RunRecord, context: Context): Usage | null | undefined {
  const lastIn = ({ attempts }: RunRecord): Attempt | undefined =>
    attempts.findLast(({ sessionId, reportedUsage }) =>
      sessionId === record.sessionId && reportedUsage?.outputTokens
    );
  return (lastIn(record) ??
    runsOfSession(record.agent, record.sessionId!, context).map((run) => lastIn(run.record)).find(Boolean))
    ?.reportedUsage;
}

/** Adds the turn that is starting to the record. */
export function beginAttempt({ job, stdout, outcome: { record, dir } }: WorkerRun): Attempt {
  const model = job.modelName ?? job.model ?? null;
  const sessionId = job.session ?? null;
  const attempt = {
    agent: job.agent.key,
    model,
    reportedModel: null,
    sessionId,
    error: null,
    usage: null,
    reportedUsage: null,
    billing: null,
    logStart: stdout.size,
  };
  Object.assign(record, { agent: job.agent.key, model, sessionId, exit: null });
  record.attempts.push(attempt);
  // Readers of a live run must know whose events follow.
  if (record.attempts.length > 1) saveRecord(dir, record);
  return attempt;
}

/** Fills in how a turn went, and what it used. */
export function endAttempt(
  { job, outcome: { record, transcript } }: WorkerRun,
  attempt: Attempt,
  error: Failure | undefined,
): void {
  const { usage, model, billing } = transcript;
  const resumed = (job.session || job.resumeLast) && record.sessionId;
  Object.assign(attempt, {
    usage: usage
      ? ownShare(job.agent, usage, resumed ? earlierTotals(record, job.context) : undefined)
      : null,
    reportedUsage: usage ?? null,
    reportedModel: model ?? null,
    billing: billing ?? null,
    sessionId: record.sessionId,
    error: error ?? null,
  });
  record.usage = totalUsage(record.attempts.map(({ usage }) => usage));
}
