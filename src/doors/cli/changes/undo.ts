import { holdPlace } from "../../../store/repo_lock.ts";
import { UserError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { describeRestore, knownChanges, namedRun, restoreFlags, setApplied } from "../../../runs/restore.ts";

export const help: Help = {
  usage: "RUN",
  about: "Takes back what a run changed, all or nothing. Your own edits stay, and so does\n" +
    "git's index. delegate apply brings the changes back.",
  example: "delegate undo last",
};

export const flags: FlagTable = restoreFlags;

/** Takes a run's changes out of the checkout. */
export async function run({ words, flags }: Call): Promise<Reply> {
  const target = await namedRun("undo", words);
  const { id, record: { overlaps } } = target;
  const isEmpty = !knownChanges(target).length;
  if (!isEmpty && overlaps.length) {
    throw new UserError(
      `run ${id} shared its tree with ${overlaps.join(", ")}, so their changes cannot be told apart: ` +
        `revert by hand from delegate diff ${id}, and use --worktree for runs that overlap`,
    );
  }
  using _turn = holdPlace(target.dir);
  const { changes, warnings } = await setApplied(target, false, flags);
  const headline = isEmpty ? `Run ${id} changed nothing.` : `Undone. To redo: delegate apply ${id}`;
  return {
    value: { id, applied: false, changes, warnings },
    text: describeRestore(headline, changes, warnings),
  };
}
