import type { Env } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { makeScratchDir } from "../../system/files.ts";
import { warnOf } from "../../system/text.ts";
import { directoryKind } from "../directory_kinds.ts";
import { type Edit, holdSameBytes, isOfFile } from "../edit.ts";
import { fileReader } from "../file_state.ts";
import { byPath, type GitPath, plain } from "../git/path.ts";
import type { Change } from "../types.ts";
import { learnExactBytes } from "./exact_before.ts";
import { listChanges, listIgnored } from "./list_changes.ts";
import { readWholeSnapshot, type SavedEdit } from "./read.ts";
import { followRenames, planRestore, type Step } from "./restore_plan.ts";
import { writeDirectories, writeSteps } from "./restore_write.ts";
import { makeStagingDir } from "./staging_dir.ts";

/** A refusal to apply or undo because of `paths`. Nothing was changed. */
export class Conflict extends DelegateError {
  readonly paths: string[];
  /** The message, without the advice. */
  readonly reason: string;

  constructor(reason: string, paths: GitPath[], advice: string) {
    const names = paths.map(plain).sort();
    const [what] = warnOf(reason, names);
    super(`${what}. Nothing was changed: ${advice}`, "conflict");
    this.paths = names;
    this.reason = what;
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
  /** Which edits to make. Default: all that are not held back. */
  choose?(edit: SavedEdit): boolean;
  /** The files that the run renamed. What others did to the old one moves with it. */
  renames?: Change[];
  /** Given, lines that conflict are written between markers, and the paths of those files are added to it. */
  marked?: GitPath[];
  /** Works out what would change, and writes nothing. */
  dryRun?: boolean;
  /** Called once it is known what will be written, with the ignored paths that are left out since they conflict. */
  beforeWriting?(steps: Step[], leftOut: Set<GitPath>): Promise<void>;
}

/** Refuses edits whose bytes are not all in their snapshot. */
export function refuseUnsaved(edits: SavedEdit[], advice: string): void {
  const unsaved = edits.filter(({ kept }) => !kept).map(({ path }) => path);
  if (!unsaved.length) return;
  throw new Conflict(
    "the run kept no copy of what is too large, unreadable or a repository",
    unsaved,
    advice,
  );
}

function reversed(runDir: string): SavedEdit[] {
  return readWholeSnapshot(runDir).filter(({ held }) => !held).map((edit) => ({
    ...edit,
    before: edit.after,
    after: edit.before,
  }));
}

/**
 * Makes edits under `root`, all or none, merging with edits made since. Returns what it changed, with a rename as a
 * deletion and an addition. `runDir` takes its scratch files. The caller keeps two calls on one `root` from overlapping.
 */
export async function restoreEdits(
  runDir: string,
  root: string,
  edits: SavedEdit[],
  env: Env,
  { skipUnsaved, cwd = root, renames = [], marked, dryRun, beforeWriting }: RestoreOptions,
  mayLeaveOut: (top: GitPath) => boolean = () => true,
): Promise<Change[]> {
  if (!skipUnsaved) refuseUnsaved(edits, "pass --skip-unsaved, and see to these yourself");
  if (!edits.length) return [];
  using held = new DisposableStack();
  const staging = dryRun ? undefined : held.use(makeStagingDir(root));
  const scratch = held.use(makeScratchDir(runDir, "merge-")).path;
  const files = await followRenames(
    edits.filter((edit) => edit.kept && isOfFile(edit)),
    renames,
    root,
    scratch,
    env,
  );
  const plan = await planRestore(root, files, scratch, env, marked);
  // An ignored path is delivered whole or not at all, and does not keep the work itself from the caller.
  const clashing = new Set(plan.conflicts);
  const leftOut = new Set(
    edits.flatMap(({ path, ignored }) =>
      ignored && clashing.has(path) && mayLeaveOut(ignored) ? ignored : []
    ),
  );
  const isLeftOut = ({ ignored = "" }: { ignored?: GitPath }): boolean => leftOut.has(ignored);
  const conflicts = edits.filter((edit) => clashing.has(edit.path) && !isLeftOut(edit)).map(({ path }) =>
    path
  );
  if (conflicts.length) {
    throw new Conflict(
      "other edits conflict with the run's",
      conflicts,
      "set those edits aside and try again, pass --markers to apply, or merge by hand from delegate diff",
    );
  }
  const steps = plan.steps.filter((step) => !isLeftOut(step));
  if (staging) {
    await beforeWriting?.(steps, leftOut);
    writeSteps(root, steps, staging.path);
    writeDirectories(root, edits.filter((edit) => !isLeftOut(edit)), cwd);
  }
  const sorted = steps.toSorted(byPath);
  return [
    ...listChanges(sorted, new Map()).changes,
    ...listIgnored(sorted).map(({ path, kind }) => ({ path, kind })),
  ];
}

/** The edits that applying a run makes. */
export function editsToApply(
  runDir: string,
  root: string,
  options: Pick<RestoreOptions, "choose" | "over">,
): SavedEdit[] {
  const own = readWholeSnapshot(runDir).filter(options.choose ?? (({ held }) => !held));
  if (own.some(({ before }) => before?.inexact)) learnExactBytes(runDir, root);
  const edits = new Map(options.over ? reversed(options.over).map((edit) => [edit.path, edit]) : []);
  for (const edit of own) {
    const earlier = edits.get(edit.path);
    edits.set(edit.path, earlier?.kept ? { ...edit, before: earlier.before } : edit);
  }
  return [...edits.values()];
}

/** Makes a run's changes under `root`, as `restoreEdits` does. */
export async function applyRun(
  runDir: string,
  root: string,
  env: Env,
  options: RestoreOptions = {},
): Promise<Change[]> {
  return await restoreEdits(runDir, root, editsToApply(runDir, root, options), env, options);
}

/** Puts each edit's `after` in place of whatever stands there. It is for trees that are thrown away. */
export async function overwrite(edits: Edit[], root: string, runDir: string, env: Env): Promise<void> {
  await restoreEdits(runDir, root, edits.map((edit) => ({ ...edit, held: true, kept: true })), env, {});
}

/** The reverse of `applyRun`. */
export async function undoRun(
  runDir: string,
  root: string,
  env: Env,
  options: RestoreOptions = {},
): Promise<Change[]> {
  // An ignored file that the run made, and a tool has written since, stays. It would block the rest.
  const look = fileReader(root, runDir);
  const isRewritten = ({ path, before, after, ignored }: SavedEdit): boolean => {
    const now = ignored && !after && isOfFile({ path }) && look(path);
    return Boolean(now && !holdSameBytes(now, before!));
  };
  const edits = reversed(runDir).filter((edit) => !isRewritten(edit) && (options.choose?.(edit) ?? true));
  const renames = options.renames?.map(({ path, from, kind }) => ({ path: from!, from: path, kind }));
  // Packages and build output change with every command, and can be made again.
  return await restoreEdits(
    runDir,
    root,
    edits,
    env,
    { ...options, renames },
    (top) => Boolean(directoryKind(top)),
  );
}
