import type { Access } from "../agents/types.ts";
import type { Context } from "../system/context.ts";
import { historyOf } from "./history.ts";
import type { Plan } from "./plan.ts";
import { Schedule } from "./schedule.ts";

/** What a batch would do, in the order that it would. */
export interface BatchPreview {
  file: string;
  jobs: number;
  tasks: {
    id: string;
    needs: string[];
    agent: string;
    model: string | null;
    access: Access;
    setup: string | null;
    verify: string[];
    allowNet: string[];
    allowWrite: string[];
    /** Whether an earlier run of the file has done it. */
    reused: boolean;
  }[];
  verify: string[];
}

/** Looks a plan over, and starts nothing. */
export async function previewBatch(plan: Plan, context: Context): Promise<BatchPreview> {
  const { entries } = new Schedule(plan, await historyOf(plan, context), context);
  const tasks = Array.from(entries.values(), ({ id, needs, agent, asked, settings, state: { reused } }) => {
    const { worker, lane, access, setup = null, verify = [], allowNet = [], allowWrite = [] } = settings;
    const model = asked.model ?? (lane && worker.model) ?? null;
    return { id, needs, agent, model, access, setup, verify, allowNet, allowWrite, reused };
  });
  return { file: plan.file, jobs: plan.jobs, tasks, verify: plan.final.verify ?? [] };
}
