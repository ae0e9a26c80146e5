import type { StoredRun } from "../store/read.ts";
import type { Context } from "../system/context.ts";
import { catching, DelegateError, ifExists, isDelegateError } from "../system/errors.ts";
import { join } from "../system/path.ts";
import { warnOf } from "../system/text.ts";
import { plain } from "../workspace/git/path.ts";
import { PATCH_FILE } from "../workspace/snapshot/names.ts";
import { hasSnapshot, readSnapshot } from "../workspace/snapshot/read.ts";
import { fitsPatch } from "../workspace/snapshot/save.ts";
import type { Change } from "../workspace/types.ts";
import { findRun } from "./find.ts";
import { recoverLost } from "./recover.ts";

/** How to show a patch. */
export interface DiffOptions extends Context {
  /** Give it even if it adds a secret's value. */
  showSecrets?: boolean;
}

/** What a run changed. */
export interface Diff {
  id: string;
  changes: Change[];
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
  if (!repo && record.view === "in_place") {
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

/** A finished run's patch. */
export async function diff(ref: string, options: DiffOptions): Promise<Diff> {
  const run = await recoverLost(await findRun(ref, options), options);
  const { id, dir, record: { secretFiles = [], status, warnings } } = run;
  const changes = knownChanges(run);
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
    patch: patch ?? new Uint8Array(),
    // Nobody has seen a lost run's warnings yet.
    warnings: [...status === "lost" ? warnings : [], ...warnOf("changed, but not in the patch", missing)],
  };
}
