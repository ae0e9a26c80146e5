import { holdPlace } from "../../../store/repo_lock.ts";
import type { RunRecord } from "../../../store/record.ts";
import { messageOf } from "../../../system/errors.ts";
import { stat } from "../../../system/files.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { removeWorktree } from "../../../workspace/worktree/lifecycle.ts";
import type { Call, Help, Reply } from "../command.ts";
import { describeRestore, knownChanges, namedRun, restoreFlags, setApplied } from "../../../runs/restore.ts";
import { reasonToKeep, runsInWorktree } from "../../../runs/worktree_removal.ts";

export const help: Help = {
  usage: "RUN",
  about: "Brings a worktree run's changes into the checkout, or those that undo took back.\n" +
    "It is all or nothing, merges with your edits, and stages and commits nothing.\n" +
    "The run's worktree is then removed, unless it holds other work.",
  example: "delegate apply last",
};

export const flags: FlagTable = restoreFlags;

/** Removes a run's worktree, or says why it stays. */
async function retireWorktree(record: RunRecord): Promise<string | undefined> {
  const { repo, worktree } = record;
  if (!worktree || !stat(worktree)) return undefined;
  const reason = await reasonToKeep(runsInWorktree(record));
  if (!reason) await removeWorktree(repo!, worktree);
  return reason;
}

/** Puts a run's changes into the checkout. */
export async function run({ words, flags }: Call): Promise<Reply> {
  const target = await namedRun("apply", words);
  const { id, record } = target;
  const isEmpty = !knownChanges(target).length;
  using _turn = holdPlace(target.dir);
  const { changes, warnings } = await setApplied(target, true, flags);
  const reason = await retireWorktree(record).catch(messageOf);
  if (reason) warnings.push(`kept the worktree ${record.worktree}, as ${reason}`);
  const headline = isEmpty ? `Run ${id} changed nothing.` : `Applied. To take it back: delegate undo ${id}`;
  return {
    value: { id, applied: true, changes, worktree: reason ? record.worktree : null, warnings },
    text: describeRestore(headline, changes, warnings),
  };
}
