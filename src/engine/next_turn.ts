// The job for a further turn: on another model, after an interruption, or to mend a failed check.
import type { Failure, FailureKind } from "../agents/failures.ts";
import { failedOf, type RunRecord } from "../store/record.ts";
import type { Assignment, WorkerJob } from "./types.ts";

const UNSERVED: FailureKind[] = [
  "rate_limit",
  "overloaded",
  "model_not_found",
  "model_catalog_unavailable",
  "cli_missing",
  "cli_outdated",
];
const MAX_NAMED_EDITS = 50;

/** Whether another model is waiting, and could do better. */
export function canFallBack({ fallbacks }: WorkerJob, failure: Failure | undefined): boolean {
  return Boolean(fallbacks?.length && failure && UNSERVED.includes(failure.kind));
}

function editsSoFar({ changes }: RunRecord): string {
  if (!changes?.length) return "";
  const listed = changes.slice(0, MAX_NAMED_EDITS).map(({ kind, path }) =>
    `${kind} ${JSON.stringify(path)}\n`
  );
  const more = changes.length > MAX_NAMED_EDITS ? `and ${changes.length - MAX_NAMED_EDITS} more\n` : "";
  return `\nAn earlier worker began this task. Its edits are in the tree; go on from them:\n${
    listed.join("")
  }${more}`;
}

/** What a worker is told of the checks that fail. */
export function failedChecks({ checks }: RunRecord): string {
  const failed = failedOf(checks);
  if (!failed.length) return "";
  const shown = failed.map(({ command, exitCode, output }) =>
    `<check exit="${exitCode}">\n$ ${command}\n${output}\n</check>\n`
  );
  return `\nThese checks fail. Fix the cause without weakening a test, then report again.\n${shown.join("")}`;
}

/** What is left of the caller's budget, in whole millionths; undefined if there is none. */
export function budgetLeft(
  { maxBudgetUsd }: { maxBudgetUsd?: number },
  { usage }: RunRecord,
): number | undefined {
  return maxBudgetUsd && Number((maxBudgetUsd - (usage?.costUsd ?? 0)).toFixed(6));
}

/** What a worker that takes over is told, after the task. */
export function workSoFar(record: RunRecord): string {
  return editsSoFar(record) + failedChecks(record);
}

/** The job for another worker, at the same access level. */
export function handOver(job: WorkerJob, next: Assignment, record: RunRecord): WorkerJob {
  const { agent, model, modelName, effort, brief } = next;
  const { images } = job.whole ?? job;
  return {
    ...{ ...job, agent, model, modelName, effort, images },
    brief: brief + workSoFar(record),
    whole: { brief, images },
    ...{ options: undefined, sandboxFault: undefined, session: undefined, newSession: undefined },
  };
}

/** The job for the first of the fallbacks. */
export function fallBack(job: WorkerJob, record: RunRecord): WorkerJob {
  const [next, ...fallbacks] = job.fallbacks!;
  return { ...handOver(job, next, record), fallbacks };
}

/** The job that takes `news` back to the worker: to its session, or else with the whole task again. */
export function goOn(job: WorkerJob, record: RunRecord, news: string): WorkerJob {
  const { whole = { brief: job.brief, images: job.images } } = job;
  const session = job.agent.capabilities.session && job.keepSession !== false && record.sessionId ||
    undefined;
  const retold = session ? "" : whole.brief + editsSoFar(record);
  return {
    ...{ ...job, whole, session, newSession: undefined, resumeLast: false },
    brief: (retold + news).trimStart(),
    images: session ? undefined : whole.images,
  };
}
