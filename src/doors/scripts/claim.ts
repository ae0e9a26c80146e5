// A dispatch's hold on its observe file. The locked file is also what replaces the observe file if the
// dispatch cannot finish it, so it lies beside that and outside the run directory, which the worker may write.
import { attempt, UserError } from "../../system/errors.ts";
import { makePrivateDir, remove, writeAll } from "../../system/files.ts";
import { exitCodeFor } from "../../system/interrupt.ts";
import { dirname } from "../../system/path.ts";
import { encode, quote } from "../../system/text.ts";
import type { Job } from "./job.ts";
import { EXIT } from "./script.ts";

/** The right to dispatch one job. If it is given up before `settle`, the run is recorded as lost. */
export interface Claim extends Disposable {
  testament: { draft: string; path: string };
  /** Drafts the observe file of a lost run from the job's observation as it is now. */
  draft(): void;
  /** Says that the final observe file is written. */
  settle(): void;
}

/** Claims a job, unless another dispatch of it is running. */
export function claimJob({ facts: { observe_file: path, backend, model }, observation }: Job): Claim {
  const draft = `${path}.lost`;
  makePrivateDir(dirname(path));
  const file = Deno.openSync(draft, { write: true, create: true, mode: 0o600 });
  if (!file.tryLockSync(true)) {
    throw new UserError(`this run is being dispatched already: follow it in ${quote(path)}`, EXIT.failure);
  }
  let drafted = false;
  return {
    testament: { draft, path },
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
      if (drafted) attempt(() => Deno.renameSync(draft, path));
      remove(draft);
      file.close();
    },
  };
}
