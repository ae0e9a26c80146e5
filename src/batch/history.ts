// What earlier runs of the same file have done already.
import { requestCancel, runEnded } from "../store/live.ts";
import { preferredStore } from "../store/location.ts";
import { keyFor } from "../system/key.ts";
import { readRuns, type StoredRun } from "../store/read.ts";
import { isDone } from "../store/record.ts";
import { holdSession } from "../store/sessions.ts";
import type { Context } from "../system/context.ts";
import { DelegateError, isDelegateError, systemCode } from "../system/errors.ts";
import { digestCheckout } from "../workspace/changes/digest.ts";
import { repoOf } from "../workspace/git/repo.ts";
import { runsInCheckout } from "../workspace/snapshot/presence.ts";
import type { Plan, PlannedTask } from "./plan.ts";

/** The runs that a batch can take over. */
export interface History {
  series: string;
  /** The checkout's state now, as a digest. */
  checkout: string;
  /** The run that completed a task as it now stands, on these runs of the tasks that it needs. */
  finished(task: PlannedTask, needed: string[]): StoredRun | undefined;
  /** The name under which a task's run is looked up later. */
  fingerprint(task: PlannedTask, needed: string[]): string;
  /** Whether a task's run was applied, and has not been taken out again. */
  isInCheckout(run: StoredRun): boolean;
  /** The file's runs whose supervisor died, and which may have left a worktree. */
  lost: StoredRun[];
}

/** A repository's runs of one file, and those of their tasks, newest first. */
function runsOfFile({ file, root }: Plan, context: Context): { batches: StoredRun[]; members: StoredRun[] } {
  const runs = readRuns({ ...context, root }).toArray();
  const batches = runs.filter(({ record }) => record.batch?.file === file);
  const ids = new Set(batches.map(({ id }) => id));
  return { batches, members: runs.filter(({ record }) => ids.has(record.partOf?.batch ?? "")) };
}

/** Looks through a repository's runs for those of the plan's file. */
export async function historyOf(plan: Plan, context: Context): Promise<History> {
  const { root, sources, fresh, constraints } = plan;
  const { batches, members } = runsOfFile(plan, context);
  const series = !fresh && batches[0]?.record.batch?.series || crypto.randomUUID();
  const applied = new Set(
    batches.filter(({ record }) => record.applied).flatMap(({ record }) =>
      record.tasks!.map(({ runId }) => runId)
    ),
  );
  const usable = members.filter(({ record }) =>
    isDone(record.status) && (record.changes || record.access === "read")
  );
  const byFingerprint = new Map(usable.toReversed().map((run) => [run.record.partOf!.fingerprint!, run]));
  // Limits and rights are left out: raising a timeout must not redo what finished within the old one.
  // Stored runs carry this text's hash, so its form is fixed.
  const fingerprint = ({ id, brief, asked, settings }: PlannedTask, needed: string[]): string => {
    const { cwd, type, worker: { agent, model, effort }, lane, agentOptions, verify, setup, access } =
      settings;
    const preset = lane && { name: lane.name, model, effort, dials: agentOptions };
    const task = [
      id,
      brief,
      cwd,
      type?.name,
      lane ? agent : asked.agent,
      asked.model,
      preset,
      verify,
      setup,
      access === "read",
    ];
    return keyFor(`${JSON.stringify([series, constraints, task, needed.toSorted()])}/task`);
  };
  const present = await runsInCheckout(
    usable.filter(({ id, record }) => record.applied || applied.has(id)).map(({ dir }) => dir),
    root,
    context.env,
  );
  return {
    series,
    checkout: await digestCheckout((await repoOf({ cwd: root, env: context.env }))!, sources),
    fingerprint,
    finished: (task, needed) => byFingerprint.get(fingerprint(task, needed)),
    isInCheckout: ({ dir }) => present.has(dir),
    lost: [...batches, ...members].filter(({ record }) => record.status === "lost"),
  };
}

function isRunning({ record }: StoredRun): boolean {
  return record.status === "running";
}

function alreadyRunning(run: StoredRun | undefined): DelegateError {
  return new DelegateError(
    `${run ? `batch ${run.id}` : "a batch"} is running this file: wait for it, or cancel it`,
  );
}

/** Keeps a second start of the file out, also in the moment before this one has a record. */
export function holdFile(plan: Plan, context: Context): Disposable | undefined {
  const store = preferredStore(context);
  try {
    return store ? holdSession(store, "batch", `${plan.root}\n${plan.file}`) : undefined;
  } catch (error) {
    // A store that cannot be written holds no lock; the records still tell.
    if (systemCode(error)) return undefined;
    throw isDelegateError(error) ? alreadyRunning(runsOfFile(plan, context).batches.find(isRunning)) : error;
  }
}

/** Refuses a file that is being run already, and sees out the tasks that a killed batch has left behind. */
export async function awaitEarlierRuns(plan: Plan, context: Context): Promise<void> {
  const { batches, members } = runsOfFile(plan, context);
  const running = batches.find(isRunning);
  if (running) throw alreadyRunning(running);
  await Promise.all(members.filter(isRunning).map(({ dir }) => (requestCancel(dir), runEnded(dir))));
}
