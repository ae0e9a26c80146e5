// One task of a batch, run by a supervisor of its own.
import { type Failure, failure } from "../agents/failures.ts";
import type { RunOptions } from "../runs/execute.ts";
import { startSupervisor } from "../runs/supervisor.ts";
import { requestCancel } from "../store/live.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import type { ResolvedRequest } from "../store/request.ts";
import type { Context } from "../system/context.ts";
import { bestEffort, isDelegateError, messageOf } from "../system/errors.ts";
import type { Plan, PlannedTask } from "./plan.ts";

/** What a task is given of those before it. */
export interface Predecessors {
  /** The runs of the tasks that it names, by their id. */
  direct: [id: string, run: StoredRun][];
  /** The batch's copy of the checkout. */
  base: string;
  /** The directories of the runs whose changes it starts from. */
  layers: string[];
}

/** What a task's supervisor is sent. */
export interface Member {
  request: ResolvedRequest;
  options: RunOptions;
}

/** The run for a task. Even one that only reads has a worktree, since the checkout may have moved on. */
export function memberFor(
  plan: Plan,
  { id, brief, settings }: PlannedTask,
  { direct, base, layers }: Predecessors,
  partOf: RunOptions["partOf"],
): Member {
  const reports = direct.map(([id, { record }]) => `- ${id}: ${record.summary.replaceAll("\n", "\n  ")}`);
  const task = [
    brief.trimEnd(),
    ...plan.constraints.length ? [`Constraints:\n${plan.constraints.join("\n").trimEnd()}`] : [],
    ...reports.length
      ? [`These tasks are done, and their changes are in the tree:\n${reports.join("\n")}`]
      : [],
  ].join("\n\n");
  const worktreePlan = { base, layers, temporary: true, confinedSetup: true };
  return {
    request: { ...settings, worktree: true, task },
    options: { door: "run", objective: `${id}: ${brief}`, script: plan.script, partOf, worktreePlan },
  };
}

/** Runs a task to its end, or says why it could not start. `signal` cancels it. */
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
    // The other tasks go on.
    return failure(isDelegateError(error) ? "setup_failed" : "internal", messageOf(error));
  }
}
