// What earlier runs of the same file have done already.
import { requestCancel, runEnded } from "../store/live.ts";
import { keyFor, preferredStore } from "../store/location.ts";
import { readRuns, type StoredRun } from "../store/read.ts";
import { holdSession } from "../store/sessions.ts";
import { UserError } from "../system/errors.ts";
import { repoOf } from "../engine/place.ts";
import { digestCheckout } from "../workspace/changes/digest.ts";
import { runsInCheckout } from "../workspace/snapshot/presence.ts";
import type { Plan, PlannedTask } from "./plan.ts";

/** What a batch's record keeps, so that the next run of its file can go on from it. */
export interface BatchSettings {
  file: string;
  /** Shared by the runs of a file from one fresh start on. */
  series: string;
}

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
function runsOfFile(file: string, root: string): { batches: StoredRun[]; members: StoredRun[] } {
  const runs = readRuns(root).toArray();
  const batches = runs.filter(({ record }) =>
    record.tasks && (record.settings as BatchSettings).file === file
  );
  const ids = new Set(batches.map(({ id }) => id));
  return { batches, members: runs.filter(({ record }) => ids.has(record.partOf?.batch ?? "")) };
}

/** Looks through a repository's runs for those of the plan's file. */
export async function historyOf({ file, sources, fresh, constraints }: Plan, root: string): Promise<History> {
  const { batches, members } = runsOfFile(file, root);
  const series = !fresh && (batches[0]?.record.settings as BatchSettings | undefined)?.series ||
    crypto.randomUUID();
  const applied = new Set(
    batches.filter(({ record }) => record.applied).flatMap(({ record }) =>
      record.tasks!.map(({ runId }) => runId)
    ),
  );
  const usable = members.filter(({ record }) =>
    record.status === "completed" && (record.changes || record.access === "read")
  );
  const byFingerprint = new Map(usable.toReversed().map((run) => [run.record.partOf!.fingerprint, run]));
  // Limits and rights are left out: raising a timeout must not redo what finished within the old one.
  const fingerprint = ({ id, brief, settings }: PlannedTask, needed: string[]): string => {
    const { cwd, type, agent, model, lane, verify, setup, access } = settings;
    const task = [id, brief, cwd, type, agent, model, lane, verify, setup, access === "read"];
    return keyFor(`${JSON.stringify([series, constraints, task, needed.toSorted()])}/task`);
  };
  const present = await runsInCheckout(
    usable.filter(({ id, record }) => record.applied || applied.has(id)).map(({ dir }) => dir),
    root,
  );
  return {
    series,
    checkout: await digestCheckout((await repoOf(root))!, sources),
    fingerprint,
    finished: (task, needed) => byFingerprint.get(fingerprint(task, needed)),
    isInCheckout: ({ dir }) => present.has(dir),
    lost: [...batches, ...members].filter(({ record }) => record.status === "lost"),
  };
}

function isRunning({ record }: StoredRun): boolean {
  return record.status === "running";
}

function alreadyRunning(run: StoredRun | undefined): UserError {
  return new UserError(
    `${run ? `batch ${run.id}` : "a batch"} is running this file: wait for it, or cancel it`,
  );
}

/** Keeps a second start of the file out, also in the moment before this one has a record. */
export function holdFile({ file }: Plan, root: string): Disposable | undefined {
  const store = preferredStore();
  try {
    return store ? holdSession(store, "batch", `${root}\n${file}`) : undefined;
  } catch (error) {
    // A store that cannot be written holds no lock; the records still tell.
    if (!(error instanceof UserError)) return undefined;
    throw alreadyRunning(runsOfFile(file, root).batches.find(isRunning));
  }
}

/** Refuses a file that is being run already, and sees out the tasks that a killed batch has left behind. */
export async function awaitEarlierRuns({ file }: Plan, root: string): Promise<void> {
  const { batches, members } = runsOfFile(file, root);
  const running = batches.find(isRunning);
  if (running) throw alreadyRunning(running);
  await Promise.all(members.filter(isRunning).map(({ dir }) => (requestCancel(dir), runEnded(dir))));
}
