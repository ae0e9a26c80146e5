import type { Context } from "../system/context.ts";
import { DelegateError, isRefusal, messageOf } from "../system/errors.ts";
import { makePrivateDir, randomName, remove, replaceJson, writePrivate } from "../system/files.ts";
import { ownTempDir } from "../system/own_temp.ts";
import { join } from "../system/path.ts";
import { runFile } from "./files.ts";
import { preferredStore, TEMP_STORE } from "./location.ts";
import { keyFor } from "../system/key.ts";
import type { RunRecord } from "./record.ts";

/** Disk space that a run holds for its last record, so that a full disk does not make it look lost. */
const RESERVE_BYTES = 32_768;

/** A run's directory, held by its supervisor. Disposing of it tells every reader that the run is over. */
export interface RunSlot extends Disposable {
  dir: string;
  store: string;
}

/** Ids sort by time, so the newest runs are found from their names alone. */
export function newRunId(): string {
  return `${Date.now().toString(36).padStart(9, "0")}${randomName(5)}`;
}

function claim(store: string, root: string, id: string): RunSlot {
  const dir = join(store, "runs", keyFor(root), id);
  makePrivateDir(dir);
  const lock = Deno.openSync(runFile(dir, "lock"), { write: true, createNew: true, mode: 0o600 });
  lock.lockSync(true);
  return { dir, store, [Symbol.dispose]: () => lock.close() };
}

/** Creates and locks the directory of a new run. `root` is its repository's, or else its directory. */
export function createRun(root: string, id: string, context: Context): RunSlot {
  const preferred = preferredStore(context);
  const refusals = preferred ? [] : ["there is no home directory"];
  for (const store of [...preferred ? [() => preferred] : [], () => ownTempDir(TEMP_STORE, context.env)]) {
    try {
      return claim(store(), root, id);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusals.push(messageOf(error));
    }
  }
  throw new DelegateError(
    `cannot record the run (${refusals.join("; ")}): set DELEGATE_HOME to a writable directory`,
    "storage",
  );
}

/** Publishes a run's first record, and holds space for its last. */
export function saveFirstRecord(dir: string, record: RunRecord): void {
  writePrivate(runFile(dir, "reserve"), new Uint8Array(RESERVE_BYTES));
  saveRecord(dir, record);
}

/** Publishes the record of a run that has ended, in the space that was held for it. */
export function saveLastRecord(dir: string, record: RunRecord): void {
  remove(runFile(dir, "reserve"));
  saveRecord(dir, record);
}

/** Publishes a run's record. */
export function saveRecord(dir: string, record: RunRecord): void {
  replaceJson(runFile(dir, "record"), record);
}

/** Changes a record, and publishes it. */
export function updateRecord(dir: string, record: RunRecord, changes: Partial<RunRecord>): void {
  saveRecord(dir, Object.assign(record, changes));
}
