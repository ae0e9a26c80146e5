import type { Transcript } from "../agents/types.ts";
import { RECORD_VERSION } from "../store/record.ts";
import { holdSession } from "../store/sessions.ts";
import { createRun, saveRecord } from "../store/write.ts";
import { remove } from "../system/files.ts";
import { join } from "../system/path.ts";
import { oneLine } from "../system/text.ts";
import type { Baseline } from "../workspace/baseline.ts";
import type { Repo } from "../workspace/types.ts";
import { markerOf } from "./environment.ts";
import { type Containment, platform } from "./process/platform.ts";
import { LogFile } from "./stream/log_file.ts";
import type { Outcome, RunHooks, Task } from "./types.ts";

/** A run in progress, and all that it holds. */
export interface Run {
  task: Task;
  hooks: RunHooks;
  outcome: Outcome;
  repo: Repo | null;
  store: string;
  containment: Containment;
  events: LogFile;
  stderr: LogFile;
  /** The tree as it was before the first worker. */
  baseline?: Promise<Baseline>;
}

/** A transcript of nothing yet. */
export function emptyTranscript(): Transcript {
  return { retries: 0, toolCalls: 0, deniedTools: [], native: {} };
}

/** Records a new run, and takes what it needs. All of that is given back with `held`. */
export function openRun(task: Task, hooks: RunHooks, repo: Repo | null, held: DisposableStack): Run {
  const cwd = Deno.realPathSync(task.cwd);
  const { id, dir, store } = held.use(createRun(repo?.root ?? cwd));
  const outcome: Outcome = {
    record: {
      version: RECORD_VERSION,
      id,
      door: task.door,
      status: "running",
      agent: task.agent.key,
      model: task.modelName ?? task.model ?? null,
      type: task.type ?? null,
      objective: oneLine(task.objective ?? task.brief, 200),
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
      reportedUsage: null,
      billing: null,
      exit: null,
      error: null,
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
    const containment = held.use(platform.contain(markerOf(id), task.testament));
    saveRecord(dir, outcome.record);
    return { task, hooks, outcome, repo, store, containment, events, stderr };
  } catch (error) {
    remove(dir);
    throw error;
  }
}
