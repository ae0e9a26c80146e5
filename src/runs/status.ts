// Looking at runs, waiting for them, and stopping them.
import { requestCancel, runEnded } from "../store/live.ts";
import {
  isLive,
  listRuns,
  readEntries,
  readRecord,
  readRuns,
  type RunQuery,
  type StoredRun,
} from "../store/read.ts";
import type { ResolvedSettings } from "../store/request.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { endsWithin } from "../system/timers.ts";
import { findRun, rootOf } from "./find.ts";
import { withPresence } from "./landing/presence.ts";
import { type Run, toRun } from "./run.ts";

const CANCEL_PATIENCE_MS = 60_000;
/** A list compares so many runs with the files, if each changed no more than so many. The others are as recorded. */
const [COMPARED_RUNS, COMPARED_FILES] = [20, 200];

/** Which runs to list. */
export interface ListOptions extends Omit<RunQuery, "root"> {
  /** Those of every repository, and the tasks of batches too. */
  all?: boolean;
  type?: string;
  limit?: number;
}

/** How long to wait. */
export interface WaitOptions extends Context {
  /** After this long the runs are given as they stand, and go on. */
  timeoutMs?: number;
  /** Of several runs, wait only for the first to end. */
  any?: boolean;
}

function asOfNow(run: StoredRun): Run {
  return toRun({ ...run, record: readRecord(run.dir) ?? run.record });
}

/** One run, by its id, the start of its id, or `last`. */
export async function get(ref: string, context: Context): Promise<Run> {
  return toRun(await withPresence(await findRun(ref, context), context));
}

/** All that a run was asked for, but its task. A batch has none. */
export async function settingsOf(ref: string, context: Context): Promise<ResolvedSettings | undefined> {
  return (await findRun(ref, context)).record.request;
}

/** This repository's runs, newest first. */
export async function list(options: ListOptions): Promise<Run[]> {
  const { all, limit = Infinity } = options;
  const type = options.type?.toLowerCase();
  const runs = readRuns({ ...options, root: all ? undefined : await rootOf(options) })
    .filter(({ record }) =>
      !record.isTrial && (type ? record.type?.toLowerCase() === type : all || !record.partOf)
    )
    .take(limit).toArray();
  const isQuick = ({ record }: StoredRun, at: number): boolean =>
    at < COMPARED_RUNS && Number(record.changes?.length) <= COMPARED_FILES;
  return await Promise.all(
    runs.map(async (run, at) => toRun(isQuick(run, at) ? await withPresence(run, options) : run)),
  );
}

/** Waits for several runs to end, and gives each as it then stands. */
export async function waitForRuns(refs: string[], options: WaitOptions): Promise<Run[]> {
  const runs = [];
  for (const ref of refs) runs.push(await findRun(ref, options));
  const endings = runs.map(({ dir }) => runEnded(dir));
  const ended: Promise<unknown> = options.any ? Promise.race(endings) : Promise.all(endings);
  await (options.timeoutMs ? endsWithin(ended, options.timeoutMs) : ended);
  return runs.map(asOfNow);
}

/** The ids of this repository's live runs, oldest first. */
export async function liveRuns(context: Context): Promise<string[]> {
  const live = listRuns({ ...context, root: await rootOf(context) }).filter(({ dir }) => isLive(dir));
  return readEntries(live).filter(({ record }) => !record.partOf && !record.isTrial).map(({ id }) => id)
    .toArray().reverse();
}

/** Waits for a run to end. */
export async function wait(ref: string, options: Omit<WaitOptions, "any">): Promise<Run> {
  return (await waitForRuns([ref], options))[0];
}

/** Stops a run and all that it started, and gives it as it ended. */
export async function cancel(ref: string, context: Context): Promise<Run> {
  const run = await findRun(ref, context);
  if (run.record.status === "running") requestCancel(run.dir);
  if (await endsWithin(runEnded(run.dir), CANCEL_PATIENCE_MS)) return asOfNow(run);
  throw new DelegateError(
    `run ${run.id} was asked to stop and has not: is its supervisor suspended?`,
    "unavailable",
  );
}
