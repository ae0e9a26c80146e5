// What earlier runs of the same file have done already.
import { requestCancel, runEnded } from "../../store/live.ts";
import { keyFor, preferredStore } from "../../store/location.ts";
import { readRuns, type StoredRun } from "../../store/read.ts";
import { holdSession } from "../../store/sessions.ts";
import { UserError } from "../../system/errors.ts";
import { sameBytes } from "../../workspace/edits.ts";
import { fileReader, gitMode } from "../../workspace/file_state.ts";
import { hasSnapshot, readSnapshot } from "../../workspace/read_snapshot.ts";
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

/** Whether every file that a run changed is back as it was before, as after `git restore` or on another branch. */
function isReverted({ dir }: StoredRun, root: string): boolean {
  const look = fileReader(root, dir);
  return hasSnapshot(dir) && readSnapshot(dir).every(({ path, before }) => {
    const now = look(path);
    if (!now || !before) return !now && !before;
    return gitMode(now.mode) === gitMode(before.mode) && sameBytes(now.read(), before.read());
  });
}

/** Looks through a repository's runs for those of the plan's file. */
export function historyOf({ file, fresh, constraints }: Plan, root: string): History {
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
  return {
    series,
    fingerprint,
    finished: (task, needed) => byFingerprint.get(fingerprint(task, needed)),
    isInCheckout: (run) => (run.record.applied || applied.has(run.id)) && !isReverted(run, root),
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
