// Batches load on demand, so that a run does not start with their schema and parsers.
import type { Outcome, RunHooks } from "../engine/types.ts";
import type { Run } from "../runs/run.ts";
import { detach } from "../runs/supervisor.ts";
import type { Context } from "../system/context.ts";
import type { BatchOptions, Plan } from "./plan.ts";
import type { BatchPreview } from "./preview.ts";

export { DEFAULT_JOBS } from "./jobs.ts";
export type { BatchOptions, BatchPreview, Plan };

/** Reads a batch file, and resolves each of its tasks. */
export async function planBatch(file: string, options: BatchOptions): Promise<Plan> {
  return await (await import("./plan.ts")).planBatch(file, options);
}

/** What running a plan would do. */
export async function previewBatch(plan: Plan, context: Context): Promise<BatchPreview> {
  return await (await import("./preview.ts")).previewBatch(plan, context);
}

/** Runs a plan in this process. */
export async function executeBatch(plan: Plan, hooks: RunHooks, context: Context): Promise<Outcome> {
  return await (await import("./run.ts")).executeBatch(plan, hooks, context);
}

/** Starts the tasks of a batch file in a process of their own, and gives the batch's run once it is running. */
export async function batch(file: string, options: BatchOptions): Promise<Run> {
  return await detach({ plan: await planBatch(file, options) }, options);
}
