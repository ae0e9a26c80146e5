// What earlier runs of the same file have done already.
import { keyFor } from "../../store/location.ts";
import { readRuns, type StoredRun } from "../../store/read.ts";
import { UserError } from "../../system/errors.ts";
import { hasSnapshot } from "../../workspace/read_snapshot.ts";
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
  /** The file's runs whose supervisor died, and which may have left a worktree. */
  lost: StoredRun[];
}

/** Looks through a repository's runs for those of the plan's file. */
export function historyOf({ file, fresh, constraints }: Plan, root: string): History {
  const runs = readRuns(root).toArray();
  const batches = runs.filter(({ record }) =>
    record.tasks && (record.settings as BatchSettings).file === file
  );
  const series = !fresh && (batches[0]?.record.settings as BatchSettings | undefined)?.series ||
    crypto.randomUUID();
  const ids = new Set(batches.map(({ id }) => id));
  const members = runs.filter(({ record }) => ids.has(record.partOf?.batch ?? ""));
  const usable = members.filter(({ dir, record }) =>
    record.status === "completed" &&
    (record.access === "read" || record.changes?.length === 0 || hasSnapshot(dir))
  );
  const byFingerprint = new Map(usable.toReversed().map((run) => [run.record.partOf!.fingerprint, run]));
  // Limits and rights are left out: raising a timeout must not redo what finished within the old one.
  const fingerprint = (
    { id, brief, settings: { cwd, type, agent, model, lane, verify, setup, access } }: PlannedTask,
    needed: string[],
  ): string =>
    keyFor(
      `${
        JSON.stringify([
          series,
          constraints,
          id,
          brief,
          cwd,
          type,
          agent,
          model,
          lane,
          verify,
          setup,
          access === "read",
          needed,
        ])
      }/task`,
    );
  return {
    series,
    fingerprint,
    finished: (task, needed) => byFingerprint.get(fingerprint(task, needed)),
    lost: [...batches, ...members].filter(({ record }) => record.status === "lost"),
  };
}

/** Refuses a file that is being run already. */
export function checkNotRunning({ file }: Plan, root: string): void {
  const running = readRuns(root).find(({ record }) =>
    record.tasks && (record.settings as BatchSettings).file === file && record.status === "running"
  );
  if (running) throw new UserError(`batch ${running.id} is running this file: wait for it, or cancel it`);
}
