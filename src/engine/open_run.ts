import type { Transcript } from "../agents/types.ts";
import { isCancelRequested } from "../store/live.ts";
import { RECORD_VERSION } from "../store/record.ts";
import { holdSession } from "../store/sessions.ts";
import { createRun, newRunId, saveFirstRecord } from "../store/write.ts";
import { UserError } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { join } from "../system/path.ts";
import { oneLine } from "../system/text.ts";
import { awakeMs, every } from "../system/timers.ts";
import type { Baseline } from "../workspace/changes/baseline.ts";
import type { Repo } from "../workspace/types.ts";
import { markerOf } from "./worker/environment.ts";
import { repoOf } from "./place.ts";
import { type Containment, platform } from "../process/platform.ts";
import { LogFile } from "./stream/log_file.ts";
import type { Outcome, RunHooks, Task } from "./types.ts";

const CANCEL_POLL_MS = 200;

/** A run in progress, and all that it holds. */
export interface Run {
  task: Task;
  hooks: RunHooks;
  outcome: Outcome;
  /** The tree that the worker is in. */
  repo: Repo | null;
  store: string;
  containment: Containment;
  events: LogFile;
  stderr: LogFile;
  /** The tree as it was before this round's first worker. */
  baseline?: Promise<Baseline>;
  /** From 1. */
  round: number;
  /** When the timeout passes, by `awakeMs`. It is set by the first launch. */
  deadline?: number;
}

/** A transcript of nothing yet. */
export function emptyTranscript(): Transcript {
  return { retries: 0, toolCalls: 0, openCalls: new Map(), background: [], deniedTools: [], native: {} };
}

/** Joins the caller's signal with a request from `delegate cancel`. */
function watchForCancel(
  outcome: Outcome,
  outer: AbortSignal | undefined,
  held: DisposableStack,
): AbortSignal {
  const cancel = new AbortController();
  const stop = (signal: string): void => cancel.abort(outcome.cancelledBy ??= signal);
  if (outer?.aborted) stop(outer.reason);
  outer?.addEventListener("abort", () => stop(outer.reason));
  held.defer(every(CANCEL_POLL_MS, () => isCancelRequested(outcome.dir) && stop("SIGTERM")));
  return cancel.signal;
}

/** How long the run may still take; undefined if it has no timeout. */
export function timeLeft(run: Run): number | undefined {
  const { timeoutMs } = run.task;
  return timeoutMs && Math.max(1, (run.deadline ??= awakeMs() + timeoutMs) - awakeMs());
}

/** What lists show of a brief: its start, up to the next heading. */
function objectiveOf(brief: string): string {
  return oneLine(brief.trimStart().slice(0, 2000).replace(/^#+ Objective\s+/i, "").split(/\n#+ /)[0], 200);
}

/** What a follow-up keeps of a task whose door records no settings of its own. */
function limitsOf({ effort, allowNet, allowWrite, timeoutMs, maxTurns, maxBudgetUsd }: Task): object {
  return { effort, allowNet, allowWrite, timeoutMs, maxTurns, maxBudgetUsd };
}

/** Records a new run, and takes what it needs. All of that is given back with `held`. */
export async function openRun(task: Task, hooks: RunHooks, held: DisposableStack): Promise<Run> {
  // The guard starts while git looks for the repository.
  const asked = repoOf(task.cwd);
  const id = newRunId();
  const containment = held.use(platform.contain(markerOf(id), task.testament));
  const cwd = Deno.realPathSync(task.cwd);
  const repo = await asked;
  if (task.worktree && !repo) {
    throw new UserError("--worktree needs a git repository: run it in one, or drop the flag");
  }
  const { dir, store } = held.use(createRun(repo?.root ?? cwd, id));
  const outcome: Outcome = {
    record: {
      version: RECORD_VERSION,
      id,
      door: task.door,
      status: "running",
      agent: task.tasks ? "batch" : task.agent.key,
      model: task.modelName ?? task.model ?? null,
      type: task.type ?? null,
      objective: objectiveOf(task.objective ?? task.brief),
      cwd,
      repo: repo?.root ?? null,
      pid: Deno.pid,
      startedAt: new Date().toISOString(),
      finishedAt: null,
      access: task.access,
      enforcedBy: null,
      sessionId: task.session ?? null,
      summary: "",
      changes: null,
      lineCounts: [],
      warnings: [],
      usage: null,
      attempts: [],
      checks: [],
      exit: null,
      error: null,
      worktree: null,
      applied: !task.worktree,
      overlaps: [],
      follows: task.follows ?? null,
      settings: task.settings ?? limitsOf(task),
      tasks: task.tasks,
      partOf: task.partOf,
    },
    dir,
    report: "",
    transcript: emptyTranscript(),
    version: null,
    stderrTail: [],
    lingered: false,
    dispatched: false,
    logs: { stdout: join(dir, "events.jsonl"), stderr: join(dir, "stderr.txt") },
    statusLines: null,
    disturbed: null,
    patchPath: null,
  };
  try {
    if (task.session) held.use(holdSession(store, task.agent.key, task.session));
    const events = held.use(new LogFile("events.jsonl", dir, task.outDir));
    const stderr = held.use(new LogFile("stderr.txt", dir, task.outDir));
    saveFirstRecord(dir, outcome.record);
    const signal = watchForCancel(outcome, hooks.signal, held);
    return { task, hooks: { ...hooks, signal }, outcome, repo, store, containment, events, stderr, round: 1 };
  } catch (error) {
    remove(dir);
    throw error;
  }
}
