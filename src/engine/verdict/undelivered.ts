// The failures of a run whose work is kept for `apply`.
import { type Failure, failure } from "../../agents/failures.ts";
import { warnOf } from "../../system/text.ts";
import type { Conflict } from "../../workspace/snapshot/restore.ts";

/** For a run that wrote a secret into `files`; undefined if there are none. */
export function secretFailure(id: string, files: string[]): Failure | undefined {
  const [secret] = warnOf("a secret's value was written into", files);
  return secret
    ? failure("secret", `${secret}. Nothing was delivered: if that is meant, run delegate apply ${id}`)
    : undefined;
}

/** For a run whose work collides with edits in the checkout. */
export function conflictFailure(id: string, { reason }: Conflict): Failure {
  return failure(
    "conflict",
    `${reason}. Nothing was delivered: set those edits aside, then delegate apply ${id}`,
  );
}
