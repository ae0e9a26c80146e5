import { attempt } from "../system/errors.ts";
import { listNames, readJson } from "../system/files.ts";
import { join } from "../system/path.ts";
import { allStores, keyFor } from "./location.ts";
import { RECORD_VERSION, type RunRecord } from "./record.ts";

/** Where one run is kept. */
export interface RunEntry {
  id: string;
  dir: string;
}

/** A run and its record. */
export interface StoredRun extends RunEntry {
  record: RunRecord;
}

/** The runs of one place, or of all, newest first. No record is read. */
export function listRuns(place?: string): RunEntry[] {
  return allStores()
    .map((store) => join(store, "runs"))
    .flatMap((runs) =>
      (place === undefined ? listNames(runs) : [keyFor(place)]).map((key) => join(runs, key))
    )
    .flatMap((folder) =>
      listNames(folder).filter((id) => /^[0-9a-z]{14}$/.test(id)).map((id) => ({
        id,
        dir: `${folder}/${id}`,
      }))
    )
    .sort((a, b) => a.id < b.id ? 1 : -1);
}

/** Whether a run's supervisor lives. A pid could not say: it may be reused, or of another namespace. */
export function isLive(dir: string): boolean {
  using lock = attempt(() => Deno.openSync(join(dir, "lock")));
  return lock !== undefined && !lock.tryLockSync(false);
}

function parseRecord(dir: string): RunRecord | undefined {
  const record = readJson(join(dir, "run.json"));
  return record?.version === RECORD_VERSION ? record : undefined;
}

/** A run's record as of now; undefined if the directory holds none of ours. */
export function readRecord(dir: string): RunRecord | undefined {
  const first = parseRecord(dir);
  if (first?.status !== "running" || isLive(dir)) return first;
  // The run may have ended between the two looks.
  const second = parseRecord(dir);
  if (second?.status !== "running") return second;
  for (const task of second.tasks ?? []) if (task.status === "running") task.status = "lost";
  return { ...second, status: "lost" };
}

/** The runs of one place, or of all, newest first, read only as far as they are asked for. */
export function* readRuns(place?: string): Generator<StoredRun, undefined> {
  for (const entry of listRuns(place)) {
    const record = readRecord(entry.dir);
    if (record) yield { ...entry, record };
  }
}
