import type { Env } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { remove, writePrivate } from "../../system/files.ts";
import { basename, join } from "../../system/path.ts";
import { warnOf } from "../../system/text.ts";
import { failureReason } from "../errors.ts";
import { type GitPath, plain } from "../git/path.ts";
import type { Change } from "../types.ts";
import { learnExactBytes } from "./exact_before.ts";
import { listChanges } from "./list_changes.ts";
import { readSnapshot, type SavedEdit } from "./read.ts";
import { planRestore } from "./restore_plan.ts";
import { writeSteps } from "./restore_write.ts";

/** A refusal to apply or undo because of `paths`. Nothing was changed. */
export class Conflict extends DelegateError {
  readonly paths: string[];

  constructor(reason: string, paths: GitPath[], advice: string) {
    const names = paths.map(plain).sort();
    super(`${warnOf(reason, names)[0]}. Nothing was changed: ${advice}`, "conflict");
    this.paths = names;
  }
}

/** How to apply or undo. */
export interface RestoreOptions {
  /** Leaves out what the snapshot could not keep, instead of refusing. */
  skipUnsaved?: boolean;
  /** For `applyRun`: the directory of an earlier run, applied already, whose work this one includes. */
  over?: string;
  /** The user's working directory, which stays even if a deletion empties it. */
  cwd?: string;
}

/** A folder on the tree's own file system, so that files can be renamed into place. Git does not see it. */
function makeStage(root: string, runDir: string): string {
  const stage = join(root, `.delegate-restore-${basename(runDir)}`);
  remove(stage);
  try {
    Deno.mkdirSync(stage, { mode: 0o700 });
    writePrivate(join(stage, ".gitignore"), "*\n");
    return stage;
  } catch (error) {
    remove(stage);
    throw new DelegateError(
      `cannot write in ${root} (${failureReason(error)}): fix that and try again`,
      "storage",
    );
  }
}

function reversed(runDir: string): SavedEdit[] {
  return readSnapshot(runDir).map((edit) => ({ ...edit, before: edit.after, after: edit.before }));
}

async function restore(
  runDir: string,
  root: string,
  edits: SavedEdit[],
  env: Env,
  { skipUnsaved, cwd = root }: RestoreOptions,
): Promise<Change[]> {
  const unsaved = edits.filter(({ kept }) => !kept).map(({ path }) => path);
  if (unsaved.length && !skipUnsaved) {
    throw new Conflict(
      "the run kept no copy of what is too large, unreadable or a repository",
      unsaved,
      "pass --skip-unsaved, and see to these yourself",
    );
  }
  if (!edits.length) return [];
  const stage = makeStage(root, runDir);
  try {
    const { steps, conflicts } = await planRestore(root, edits.filter(({ kept }) => kept), stage, env);
    if (conflicts.length) {
      throw new Conflict(
        "other edits conflict with the run's",
        conflicts,
        "set those edits aside and try again, or merge by hand from delegate diff",
      );
    }
    writeSteps(root, steps, stage, cwd);
    return listChanges(steps.toSorted((a, b) => a.path < b.path ? -1 : 1), new Map()).changes;
  } finally {
    remove(stage);
  }
}

/**
 * Makes a run's changes under `root`, all or none, merging with edits made since. Returns what it changed, with a
 * rename as a deletion and an addition. The caller keeps two calls on one `root` from overlapping.
 */
export async function applyRun(
  runDir: string,
  root: string,
  env: Env,
  options: RestoreOptions = {},
): Promise<Change[]> {
  const own = readSnapshot(runDir);
  if (own.some(({ before }) => before?.inexact)) learnExactBytes(runDir, root);
  const edits = new Map(options.over ? reversed(options.over).map((edit) => [edit.path, edit]) : []);
  for (const edit of own) {
    const earlier = edits.get(edit.path);
    edits.set(edit.path, earlier?.kept ? { ...edit, before: earlier.before } : edit);
  }
  return await restore(runDir, root, [...edits.values()], env, options);
}

/** The reverse of `applyRun`. */
export async function undoRun(
  runDir: string,
  root: string,
  env: Env,
  options: RestoreOptions = {},
): Promise<Change[]> {
  return await restore(runDir, root, reversed(runDir), env, options);
}
