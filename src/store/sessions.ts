import { DelegateError } from "../system/errors.ts";
import { openLockFile } from "../system/files.ts";
import { join } from "../system/path.ts";
import { keyFor } from "../system/key.ts";
import { readRuns, type RunQuery, type StoredRun } from "./read.ts";

/** The recorded runs of one worker session, newest first. A session can move between directories. */
export function runsOfSession(
  agent: string,
  sessionId: string,
  query: RunQuery,
): IteratorObject<StoredRun, undefined> {
  return readRuns(query).filter(({ record }) => record.agent === agent && record.sessionId === sessionId);
}

/** The last run of a CLI in the directory `dir` that left a session to resume. */
export function lastSessionRun(agent: string, dir: string, query: RunQuery): StoredRun | undefined {
  return readRuns(query).find(({ record }) =>
    record.agent === agent && record.cwd === dir && record.sessionId &&
    record.error?.kind !== "session_not_found"
  );
}

/** The refusal for a session that another run is using. */
export function sessionBusy(sessionId: string): DelegateError {
  return new DelegateError(`session ${sessionId} is in use by another run: wait for that run to end`);
}

/** Holds a session for one run, since two would interleave their turns in its history. */
export function holdSession(store: string, agent: string, sessionId: string): Disposable {
  const lock = openLockFile(join(store, "sessions", keyFor(`${agent}-${sessionId}`)));
  if (lock.tryLockSync(true)) return lock;
  lock.close();
  throw sessionBusy(sessionId);
}
