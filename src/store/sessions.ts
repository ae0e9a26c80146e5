import { UserError } from "../system/errors.ts";
import { makePrivateDir } from "../system/files.ts";
import { join } from "../system/path.ts";
import { keyFor } from "./location.ts";
import { readRuns } from "./read.ts";
import type { RunRecord } from "./record.ts";

/** The recorded runs of one worker session, newest first. A session can move between directories. */
export function runsOfSession(agent: string, sessionId: string): IteratorObject<RunRecord, undefined> {
  return readRuns().map(({ record }) => record)
    .filter((record) => record.agent === agent && record.sessionId === sessionId);
}

/** The last run of a CLI in a directory that left a session to resume. `place` is as for `createRun`. */
export function lastSessionRun(agent: string, cwd: string, place: string): RunRecord | undefined {
  return readRuns(place).map(({ record }) => record).find((record) =>
    record.agent === agent && record.cwd === cwd && record.sessionId &&
    record.error?.kind !== "session_not_found"
  );
}

/** The refusal for a session that another run is using. */
export function sessionBusy(sessionId: string): UserError {
  return new UserError(`session ${sessionId} is in use by another run: wait for that run to end`);
}

/** Holds a session for one run, since two would interleave their turns in its history. */
export function holdSession(store: string, agent: string, sessionId: string): Disposable {
  const folder = join(store, "sessions");
  makePrivateDir(folder);
  const lock = Deno.openSync(join(folder, keyFor(`${agent}-${sessionId}`)), {
    write: true,
    create: true,
    mode: 0o600,
  });
  if (lock.tryLockSync(true)) return lock;
  lock.close();
  throw sessionBusy(sessionId);
}
