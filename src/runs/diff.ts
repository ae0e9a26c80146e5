import type { StoredRun } from "../store/read.ts";
import { type Context, tempDir } from "../system/context.ts";
import { catching, DelegateError, ifExists, isDelegateError } from "../system/errors.ts";
import { makePrivateDir, randomName, remove } from "../system/files.ts";
import { join } from "../system/path.ts";
import { warnOf } from "../system/text.ts";
import { plain, toGitPath } from "../workspace/git/path.ts";
import { PATCH_FILE } from "../workspace/snapshot/names.ts";
import { hasSnapshot, readSnapshot } from "../workspace/snapshot/read.ts";
import { fitsPatch, saveEdits } from "../workspace/snapshot/save.ts";
import type { Change, LineCount } from "../workspace/types.ts";
import { findRun } from "./find.ts";
import { recoverLost, secretFilesOf } from "./recover.ts";
import { selectPaths } from "./select.ts";

/** How to show a patch. */
export interface DiffOptions extends Context {
  /** Give it even if it adds a secret's value. */
  showSecrets?: boolean;
  /** Only what lies at or below these paths. */
  only?: string[];
  /** Only the files and their line counts, with an empty patch. */
  stat?: boolean;
}

/** What a run changed. */
export interface Diff {
  id: string;
  changes: Change[];
  lineCounts: (LineCount | null)[];
  /** As `git apply` takes it. */
  patch: Uint8Array;
  warnings: string[];
}

/** A run's changes. Refuses a run whose changes are not known. */
export function knownChanges({ id, record }: StoredRun): Change[] {
  const { status, changes, repo, worktree, cwd, finishedAt } = record;
  if (status === "running") {
    throw new DelegateError(`run ${id} is still running: use delegate wait ${id}, or delegate cancel ${id}`);
  }
  if (!changes && !repo && record.view === "in_place") {
    throw new DelegateError(`run ${id} was outside a git repository, so its changes were not recorded`);
  }
  if (changes && finishedAt) return changes;
  const why = status === "lost" ? "was lost before it could record" : "could not record";
  throw new DelegateError(`run ${id} ${why} its changes: see git status in ${worktree ?? cwd}`);
}

/** The refusal for a run whose files `clean` or their age has removed. */
export function filesGone(id: string, what: string, advice: string): DelegateError {
  return new DelegateError(`the ${what} of run ${id} is no longer kept: ${advice}`);
}

/** A run, or the part of it that is asked for, whose files are in `scratch` if they had to be made anew. */
async function partOf(run: StoredRun, scratch: string, options: DiffOptions): Promise<StoredRun> {
  const { only, cwd, env } = options;
  let { dir, record } = run;
  if (record.status === "running" && !record.tasks && !record.candidates) {
    const { changes, lineCounts } = await (await import("./work_so_far.ts")).saveWorkSoFar(
      run,
      scratch,
      options,
    );
    const secretFiles = await secretFilesOf(run, dir = scratch, options);
    record = { ...record, status: "partial", finishedAt: record.startedAt, changes, lineCounts, secretFiles };
  }
  const all = knownChanges({ ...run, record });
  if (!only?.length) return { ...run, dir, record };
  if (all.length && !hasSnapshot(dir)) throw filesGone(run.id, "snapshot", "leave out --only");
  const [edits, root] = [readSnapshot(dir), record.repo ?? record.cwd];
  const chosen = selectPaths(edits, all.filter(({ from }) => from), only, root, cwd);
  const { changes, lineCounts } = await saveEdits(
    scratch,
    root,
    edits.filter(({ path }) => chosen.has(path)),
    env,
  );
  const secretFiles = record.secretFiles?.filter((path) => chosen.has(toGitPath(path)));
  return { ...run, dir: scratch, record: { ...record, changes, lineCounts, secretFiles } };
}

/** A run's patch. Of a live run, it is the work so far. */
export async function diff(ref: string, options: DiffOptions): Promise<Diff> {
  const found = await recoverLost(await findRun(ref, options), options);
  const scratch = join(tempDir(options.env), `delegate-diff-${randomName(12)}`);
  using _scratch = { [Symbol.dispose]: () => remove(scratch) };
  if (found.record.status === "running") makePrivateDir(scratch);
  const run = await partOf(found, scratch, options);
  const { id, dir, record: { secretFiles = [], status, warnings, lineCounts } } = run;
  const changes = knownChanges(run);
  if (options.stat) return { id, changes, lineCounts, patch: new Uint8Array(), warnings: [] };
  if (secretFiles.length && !options.showSecrets) {
    const [where] = warnOf("the patch adds a secret's value to", secretFiles);
    throw new DelegateError(`${where}; to print it all the same: delegate diff ${id} --show-secrets`);
  }
  const patch = ifExists(() => Deno.readFileSync(join(dir, PATCH_FILE)));
  if (changes.length && !patch && !hasSnapshot(dir)) {
    throw filesGone(id, "patch", `delegate status ${id} still lists its files`);
  }
  // The patch is what is left to offer when the snapshot is damaged.
  const edits = catching(isDelegateError, () => readSnapshot(dir)) ?? [];
  const missing = edits.filter((edit) => !patch || !fitsPatch(edit)).map(({ path }) => plain(path));
  return {
    id,
    changes,
    lineCounts,
    patch: patch ?? new Uint8Array(),
    // Nobody has seen a lost run's warnings yet.
    warnings: [...status === "lost" ? warnings : [], ...warnOf("changed, but not in the patch", missing)],
  };
}
