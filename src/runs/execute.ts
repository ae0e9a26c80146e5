import type { Agent } from "../agents/types.ts";
import { type TaskType, taskType } from "../config/task_types.ts";
import { provideHistory } from "./review_files.ts";
import { extendChain } from "./chain.ts";
import { workerPrompt } from "./prompt.ts";
import { checkTask, runTask } from "../engine/run.ts";
import type { Outcome, RunHooks, Task, WorktreePlan } from "../engine/types.ts";
import { refuseWith } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { chooseWorker, parseChoice } from "./choose_worker.ts";
import type { RunSettings } from "./resolve.ts";

/** One run, as plain data, so that another process can supervise it. */
export interface Order {
  brief: string;
  /** What lists show, where the brief holds more. */
  objective?: string;
  settings: RunSettings;
  /** For a follow-up: the run, and the worker session that it left. */
  follows?: { id: string; session: string };
  /** The script that the caller ran, which the worker could replace. */
  script?: string;
  /** What a worktree starts from, besides the checkout. */
  worktree?: Omit<WorktreePlan, "setup">;
  partOf?: Task["partOf"];
}

const STALL_MS = 20 * 60_000;
const USAGE = 2;

function typeOf({ type, definition, access }: RunSettings): TaskType {
  const found = definition ?? taskType(type ?? "task");
  return access === "read" && found.access !== "read"
    ? { ...found, instructions: "Change nothing. Cite file:line for each finding." }
    : found;
}

async function taskFor(
  { brief, objective, settings, follows, worktree, script, partOf }: Order,
  notes: string[],
): Promise<Task> {
  const type = typeOf(settings);
  const chain = settings.type ? extendChain(type.name) : undefined;
  const prompt = (agent: Agent): string =>
    follows ? brief : workerPrompt(brief, { agent, type, chain, notes });
  const first = await chooseWorker(settings, type);
  // Another vendor's worker would know nothing of the session that a follow-up builds on.
  const fallbacks = follows
    ? []
    : await Promise.all(settings.fallback?.map((name) => parseChoice(name)) ?? []);
  return {
    ...settings,
    door: "run",
    model: undefined,
    ...first,
    effort: first.effort ?? settings.effort,
    script,
    brief: prompt(first.agent),
    fallbacks: fallbacks.map((choice) => ({
      model: undefined,
      effort: undefined,
      ...choice,
      brief: prompt(choice.agent),
    })),
    objective: objective ?? brief,
    chain,
    dials: settings.lane?.dials,
    web: type.web,
    structured: true,
    stallMs: settings.stallMs ?? STALL_MS,
    session: follows?.session,
    follows: follows?.id,
    partOf,
    worktree: settings.worktree ? { ...worktree, setup: settings.setup } : undefined,
    settings,
  };
}

/** Refuses an order that could not start, and otherwise gives its task. */
export async function checkOrder(order: Order): Promise<Task> {
  const task = await taskFor(order, []);
  checkTask(task);
  return task;
}

/** Runs an order in this process. */
export async function carryOut(order: Order, hooks: RunHooks): Promise<Outcome> {
  const { settings, brief } = order;
  const type = typeOf(settings);
  const scratchDir = type.history ? Deno.makeTempDirSync({ prefix: "delegate-review-" }) : undefined;
  try {
    const notes = scratchDir
      ? await provideHistory(type, brief, settings.cwd, scratchDir, order.worktree?.layers)
      : [];
    // The scripts' exit codes for a bad model or a cycle mean other things here.
    const task = await taskFor(order, notes).catch(refuseWith(USAGE));
    return await runTask({ ...task, scratchDir }, hooks);
  } finally {
    if (scratchDir) remove(scratchDir);
  }
}
