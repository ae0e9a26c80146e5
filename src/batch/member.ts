// One task of a batch, run by a supervisor of its own.
import { type Failure, failure } from "../agents/failures.ts";
import { requestCancel } from "../store/live.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import { attempt, messageOf } from "../system/errors.ts";
import type { Order } from "../runs/execute.ts";
import { startSupervisor } from "../runs/supervisor.ts";
import type { Plan, PlannedTask } from "./plan.ts";

/** What a task is given of those before it. */
export interface Inheritance {
  /** The runs of the tasks that it names, by their id. */
  direct: [id: string, run: StoredRun][];
  /** The directories of the runs whose changes it starts from. */
  layers: string[];
}

/** The order for a task. One that only reads the checkout as it stands needs no worktree. */
export function orderFor(
  plan: Plan,
  task: PlannedTask,
  { direct, layers }: Inheritance,
  partOf: Order["partOf"],
): Order {
  const { settings } = task;
  const reports = direct.map(([id, { record }]) => `- ${id}: ${record.summary.replaceAll("\n", "\n  ")}`);
  const brief = [
    task.brief.trimEnd(),
    ...plan.constraints.length ? [`Constraints:\n${plan.constraints.join("\n").trimEnd()}`] : [],
    ...reports.length
      ? [`These tasks are done, and their changes are in the tree:\n${reports.join("\n")}`]
      : [],
  ].join("\n\n");
  const worktree = settings.access !== "read" || layers.length > 0 || Boolean(settings.verify);
  return {
    brief,
    objective: `${task.id}: ${task.brief}`,
    settings: { ...settings, worktree },
    worktree: { layers, passing: true, confinedSetup: true },
    script: plan.script,
    partOf,
  };
}

/** Runs an order to its end, or says why it could not start. `signal` cancels it. */
export async function runMember(
  order: Order,
  signal: AbortSignal,
  onStart: (id: string) => void,
): Promise<StoredRun | Failure> {
  try {
    const { id, dir, child } = await startSupervisor("_run", order, false);
    const cancel = (): void => attempt(() => requestCancel(dir));
    onStart(id);
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    await child.status;
    signal.removeEventListener("abort", cancel);
    return { id, dir, record: readRecord(dir)! };
  } catch (error) {
    return failure("setup_failed", messageOf(error));
  }
}
