import type { Run } from "../runs/run.ts";
import { detach } from "../runs/supervisor.ts";
import { type BatchOptions, planBatch } from "./plan.ts";

/** Starts the tasks of a batch file in a process of their own, and gives the batch's run once it is running. */
export async function batch(file: string, options: BatchOptions): Promise<Run> {
  return await detach({ plan: await planBatch(file, options) }, options);
}
