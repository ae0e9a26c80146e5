import { emptyTranscript } from "../agents/transcript.ts";
import { platform } from "../process/platform.ts";
import type { Containment } from "../process/types.ts";
import { runFile } from "../store/files.ts";
import { isCancelRequested } from "../store/live.ts";
import { RECORD_VERSION, type RunRecord } from "../store/record.ts";
import { holdSession } from "../store/sessions.ts";
import { createRun, newRunId, saveFirstRecord } from "../store/write.ts";
import { DelegateError } from "../system/errors.ts";
import { makePrivateDir, remove, writePrivate } from "../system/files.ts";
import { basename } from "../system/path.ts";
import { oneLine } from "../system/text.ts";
import { every } from "../system/timers.ts";
import { identify, repoOf } from "../workspace/git/repo.ts";
import type { Run } from "./run.ts";
import { SecretSet } from "./secrets/secret_set.ts";
import { LogFile } from "./stream/log_file.ts";
import type { Job, Outcome, RunHooks } from "./types.ts";
import { markerOf } from "./worker/environment.ts";

const CANCEL_POLL_MS = 200;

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

/** What lists show of a task: its start, up to the next heading. */
function objectiveOf(task: string): string {
  return oneLine(task.trimStart().slice(0, 2000).replace(/^#+ Objective\s+/i, "").split(/\n#+ /)[0], 200);
}

function firstRecord(job: Job, id: string, cwd: string, repo: string | null): RunRecord {
  return {
    ...{ version: RECORD_VERSION, id, status: "running", cwd, repo, access: job.access, pid: Deno.pid },
    ...{ model: null, type: null, sessionId: null, follows: null, enforcedBy: null, worktree: null },
    ...{ startedAt: new Date().toISOString(), finishedAt: null, summary: "", exit: null, error: null },
    ...{ changes: null, lineCounts: [], ignored: [], view: "in_place", applied: !job.worktree, overlaps: [] },
    ...{ name: null, warnings: [], usage: null, attempts: [], checks: [] },
    ...job.record,
    objective: objectiveOf(job.record.objective ?? job.task),
  };
}

/** Records a new run, and takes what it needs. All of that is given back with `held`. */
export async function openRun<J extends Job>(
  job: J,
  hooks: RunHooks,
  held: DisposableStack,
): Promise<Run<J>> {
  const { env } = job.context;
  // The guard starts while git looks for the repository.
  const asked = repoOf({ cwd: job.cwd, env });
  const id = newRunId();
  const containment: Containment = held.use(platform.contain(markerOf(id), job.moveIfKilled));
  const cwd = Deno.realPathSync(job.cwd);
  const repo = await asked;
  if (job.worktree && !repo) {
    throw new DelegateError("--worktree needs a git repository: run it in one, or drop the flag");
  }
  const { dir, store } = held.use(createRun(repo?.root ?? cwd, id, job.context));
  const record = {
    ...firstRecord(job, id, cwd, repo?.root ?? null),
    repoId: repo ? identify(repo) : undefined,
  };
  const logs = { stdout: runFile(dir, "stdout"), stderr: runFile(dir, "stderr") };
  const outcome: Outcome = {
    ...{ record, dir, logs, settings: { env, ...job }, transcript: emptyTranscript() },
    ...{ report: "", version: null, stderrTail: [], lingered: false, dispatched: false },
    ...{ statusLines: null, disturbed: null, patchPath: null },
  };
  try {
    if (record.sessionId) held.use(holdSession(store, record.agent, record.sessionId));
    const stdout = held.use(new LogFile(basename(logs.stdout), dir, job.outDir));
    const stderr = held.use(new LogFile(basename(logs.stderr), dir, job.outDir));
    writePrivate(runFile(dir, "task"), job.task);
    makePrivateDir(runFile(dir, "worker"));
    saveFirstRecord(dir, record);
    const signal = watchForCancel(outcome, hooks.signal, held);
    const secrets = new SecretSet({ env, cwd, repo, task: job.task, dir });
    return { secrets, job, hooks, signal, outcome, repo, store, containment, stdout, stderr, round: 1 };
  } catch (error) {
    remove(dir);
    throw error;
  }
}
