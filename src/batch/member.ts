// One task of a batch, as a request.
import type { Member } from "../runs/members.ts";
import type { RunOptions } from "../runs/options.ts";
import type { StoredRun } from "../store/read.ts";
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
    options: {
      door: "run",
      objective: `${id}: ${brief}`,
      script: plan.script,
      partOf,
      worktreePlan,
      steerable: true,
    },
  };
}
