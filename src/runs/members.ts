// Runs that work for another run, each under a supervisor of its own.
import { type Failure, failure } from "../agents/failures.ts";
import { totalUsage } from "../engine/attempts.ts";
import type { Run } from "../engine/run.ts";
import type { Job } from "../engine/types.ts";
import { requestCancel } from "../store/live.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import type { MemberState } from "../store/record.ts";
import type { ResolvedRequest, Worker } from "../store/request.ts";
import { saveRecord } from "../store/write.ts";
import type { Context } from "../system/context.ts";
import { bestEffort, isDelegateError, messageOf } from "../system/errors.ts";
import type { RunOptions } from "./options.ts";
import { startSupervisor } from "./supervisor.ts";

/** What a member's supervisor is sent. */
export interface Member {
  request: ResolvedRequest;
  options: RunOptions;
}

/** Runs a member to its end, or says why it could not start. `signal` cancels it. */
export async function runMember(
  member: Member,
  context: Context,
  signal: AbortSignal,
  onStart: (id: string) => void,
): Promise<StoredRun | Failure> {
  try {
    const { id, dir, child } = await startSupervisor(member, context, false);
    const cancel = (): void => bestEffort(() => requestCancel(dir));
    onStart(id);
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    await child.status;
    signal.removeEventListener("abort", cancel);
    return { id, dir, record: readRecord(dir)! };
  } catch (error) {
    // The other members go on.
    return failure(isDelegateError(error) ? "setup_failed" : "internal", messageOf(error));
  }
}

/** The job of a run whose members work side by side. `agent` stands for them in lists. */
export function groupJob(
  request: ResolvedRequest,
  options: RunOptions,
  context: Context,
  agent: string,
): Job {
  const { task, warnings = [], ...stored } = request;
  const { door, objective, partOf, steerable } = options;
  return {
    ...{ ...stored, context, task, worktree: { temporary: true } },
    record: {
      ...{ door, objective, partOf, steerable, agent, request: stored, warnings: [...warnings] },
      ...{ name: request.name ?? null, type: request.type?.name ?? null },
    },
  };
}

/** One worker's share of a request, with its part of the budget. */
export function shareOf(request: ResolvedRequest, worker: Worker): ResolvedRequest {
  const { maxBudgetUsd, sideBySide, agentOptions } = request;
  return {
    ...{
      ...request,
      worker,
      sideBySide: undefined,
      escalation: undefined,
      name: undefined,
      warnings: undefined,
    },
    agentOptions: worker.agent === request.worker.agent ? agentOptions : undefined,
    maxBudgetUsd: maxBudgetUsd && Math.max(1, Math.floor(maxBudgetUsd * 1e6 / sideBySide!.length)) / 1e6,
  };
}

/** The state of a member that is about to start. */
export function startingState({ agent, model, modelName }: Worker): MemberState {
  return { runId: null, agent, model: modelName ?? model ?? null, status: "running", error: null };
}

/** Runs a member of `run`, and keeps `state`, which is in that run's record, up to date. */
export async function runFor(
  run: Run,
  { request, options }: Member,
  state: MemberState,
): Promise<StoredRun | undefined> {
  const { record, dir } = run.outcome;
  const save = (): void => bestEffort(() => saveRecord(dir, record));
  const { door, script, steerable, objective, worktreePlan, subject } = options;
  const partOf = { batch: record.id };
  const ended = await runMember(
    { request, options: { door, script, steerable, objective, worktreePlan, subject, partOf } },
    run.job.context,
    run.signal,
    (id) => (state.runId = id, save()),
  );
  if ("kind" in ended) return void Object.assign(state, { status: "failed", error: ended });
  const { agent, model, status, error, usage } = ended.record;
  Object.assign(state, { agent, model, status, error });
  record.usage = totalUsage([record.usage, usage]);
  save();
  return ended;
}

/** The failure of a run none of whose members succeeded: theirs, if they share its kind. */
export function commonFailure(states: MemberState[], otherwise: Failure): Failure {
  const [kind, ...others] = new Set(states.map(({ error }) => error?.kind));
  return kind && !others.length && kind !== otherwise.kind ? states[0].error! : otherwise;
}
