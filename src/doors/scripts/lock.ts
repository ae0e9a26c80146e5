// A dispatch's lock on its observe file. The lock file holds the observe file of a lost run, and is renamed over
// the real one if the dispatch dies. So it lies beside that, outside the run directory that the worker may write.
import type { RunOptions } from "../../mod.ts";
import { bestEffort, DelegateError } from "../../system/errors.ts";
import { openLockFile, remove, writeAll } from "../../system/files.ts";
import { exitCodeFor } from "../../system/interrupt.ts";
import { encode, quote } from "../../system/text.ts";
import type { Job } from "./job.ts";

/** The right to dispatch one job. If it is given up before `settle`, the run is recorded as lost. */
export interface DispatchLock extends Disposable {
  moveIfKilled: NonNullable<RunOptions["moveIfKilled"]>;
  /** Drafts the observe file of a lost run from the job's observation as it is now. */
  draft(): void;
  /** Says that the final observe file is written. */
  settle(): void;
}

/** Locks a job, unless another dispatch of it is running. */
export function lockJob({ facts: { observe_file: path, backend, model }, observation }: Job): DispatchLock {
  const draft = `${path}.lost`;
  const file = openLockFile(draft);
  if (!file.tryLockSync(true)) {
    throw new DelegateError(`this run is being dispatched already: follow it in ${quote(path)}`, "conflict");
  }
  let drafted = false;
  // The final observe file is written after the run has ended, so the guard must outlast the run.
  const until = new DisposableStack();
  return {
    moveIfKilled: { from: draft, to: path, until },
    draft() {
      const state = { ...observation.state, phase: "ended", exit_code: exitCodeFor("SIGKILL") };
      const error = { kind: "lost", retryable: true, backend, model, detected_at: null };
      file.truncateSync();
      writeAll(file, encode(JSON.stringify({ ...observation, state, error }, null, 2)));
      drafted = true;
    },
    settle: () => void (drafted = false),
    [Symbol.dispose]() {
      // A rename needs no free space.
      if (drafted) bestEffort(() => Deno.renameSync(draft, path));
      until.dispose();
      remove(draft);
      file.close();
    },
  };
}
