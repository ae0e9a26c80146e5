import type { Context } from "../system/context.ts";
import { catching, DelegateError, ifExists, isMissing, messageOf, systemCode } from "../system/errors.ts";
import { listNames } from "../system/files.ts";
import { join } from "../system/path.ts";
import { parseJson } from "../system/text.ts";
import { runFile, siblingDir } from "./files.ts";
import { allStores } from "./location.ts";
import { keyFor } from "../system/key.ts";
import { migrate } from "./migrate.ts";
import { membersOf, RECORD_VERSION, recordSchema, type RunRecord } from "./record.ts";

/** Where one run is kept. */
export interface RunEntry {
  id: string;
  dir: string;
}

/** A run and its record. */
export interface StoredRun extends RunEntry {
  record: RunRecord;
}

/** Which runs to read. */
export interface RunQuery extends Context {
  /** A repository's root, or a directory outside git. Default: all. */
  root?: string;
  /** Told of each record that cannot be read, which is then passed over. It may throw. */
  onUnreadable?(error: UnreadableRecord): void;
}

/** A `run.json` that is damaged, or of a later format. */
class UnreadableRecord extends DelegateError {
  constructor(path: string, problem: string) {
    super(`cannot read ${path}: ${problem}`, "storage");
  }
}

/** A store that we may not enter is one that we never wrote to. */
function repositoriesIn(runs: string): string[] {
  return catching((error) => systemCode(error) === "EACCES", () => listNames(runs)) ?? [];
}

/** The runs, newest first. No record is read. */
export function listRuns(query: RunQuery): RunEntry[] {
  const key = query.root && keyFor(query.root);
  return allStores(query)
    .map((store) => join(store, "runs"))
    .flatMap((runs) =>
      repositoriesIn(runs).filter((name) => !key || name === key).map((name) => join(runs, name))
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
  using lock = ifExists(() => Deno.openSync(runFile(dir, "lock")));
  return lock !== undefined && !lock.tryLockSync(false);
}

function parseRecord(dir: string): RunRecord | undefined {
  const path = runFile(dir, "record");
  let stored;
  try {
    stored = parseJson(Deno.readTextFileSync(path));
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw systemCode(error) ? new UnreadableRecord(path, messageOf(error)) : error;
  }
  if (stored?.constructor !== Object) throw new UnreadableRecord(path, "it is no JSON object");
  if (stored.version > RECORD_VERSION) {
    throw new UnreadableRecord(path, "a later Delegate wrote it, so upgrade");
  }
  const { data, error } = recordSchema.safeParse(migrate(stored));
  if (error) throw new UnreadableRecord(path, `${error.issues[0].path.join(".")} is missing or wrong`);
  return data;
}

/**
 * A run's record as of now; undefined if the directory holds none.
 * @throws {UnreadableRecord}
 */
export function readRecord(dir: string): RunRecord | undefined {
  const first = parseRecord(dir);
  if (first?.status !== "running" || isLive(dir)) return first;
  // The run may have ended between the two looks.
  const second = parseRecord(dir);
  if (second?.status !== "running") return second;
  for (const member of membersOf(second)) {
    if (member.status === "running") member.status = "lost";
  }
  return { ...second, status: "lost", waitingFor: undefined };
}

/** The runs among `entries` that have a record, read only as far as they are asked for. */
export function* readEntries(
  entries: RunEntry[],
  onUnreadable?: RunQuery["onUnreadable"],
): Generator<StoredRun, undefined> {
  for (const entry of entries) {
    let record;
    try {
      record = readRecord(entry.dir);
    } catch (error) {
      if (!(error instanceof UnreadableRecord)) throw error;
      onUnreadable?.(error);
    }
    if (record) yield { ...entry, record };
  }
}

/** The runs, newest first. */
export function readRuns(query: RunQuery): Generator<StoredRun, undefined> {
  return readEntries(listRuns(query), query.onUnreadable);
}

/** Where the runs of some members are kept, given the directory of the run that they work for. */
export function entriesOfMembers(members: { runId: string | null }[], dir: string): RunEntry[] {
  return members.flatMap(({ runId: id }) => id ? [{ id, dir: siblingDir(dir, id) }] : []);
}
