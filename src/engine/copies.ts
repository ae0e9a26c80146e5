// The copy that a worktree run stands on, and whether a view shows it.
import { runFile } from "../store/files.ts";
import { readRecord } from "../store/read.ts";
import { type Failure, failure } from "../agents/failures.ts";
import { baseName } from "../workspace/worktree/places.ts";
import { ifExists, isDelegateError } from "../system/errors.ts";
import { repoOf } from "../workspace/git/repo.ts";
import type { Repo } from "../workspace/types.ts";
import { createWorktree, removeWorktree } from "../workspace/worktree/lifecycle.ts";
import { readNote } from "../workspace/worktree/notes.ts";
import type { Run } from "./run.ts";
import { mayHaveView } from "./view/obstacles.ts";
import type { Tree } from "./view/types.ts";
import { mountableTree } from "./view/worktree.ts";

/** A copy that is ready for a run. */
export interface RunCopy {
  repo: Repo;
  /** Undefined if the run works in the copy itself. */
  tree?: Tree;
  /** Whether it is a batch's base, which the run only has a layer over. */
  isShared?: boolean;
  warnings: string[];
}

/** Makes a copy: one for a view where that can be mounted, and else one with its own dependencies. */
export async function makeCopy(
  run: Run,
  name: string,
  { base, isShared = false }: { base?: string; isShared?: boolean },
): Promise<RunCopy> {
  const checkout = run.repo!;
  if (mayHaveView(run, checkout.root)) {
    const copy = await createWorktree(checkout, run.store, name, { mounted: true, base });
    const tree = await mountableTree(run, copy.repo, isShared);
    if (tree) return { ...copy, tree };
    await removeWorktree(checkout.root, copy.repo.root, checkout.env);
  }
  return await createWorktree(checkout, run.store, name, { mounted: false, base });
}

/** A layer over a batch's base; undefined where there can be no view. */
export async function shareBase(run: Run, base: string): Promise<RunCopy | undefined> {
  const repo = mayHaveView(run, run.repo!.root) && await repoOf({ cwd: base, env: run.repo!.env });
  const tree = repo && await mountableTree(run, repo, true);
  return tree
    ? { repo, tree, isShared: true, warnings: readNote(base, "origin")?.warnings ?? [] }
    : undefined;
}

/** The standing copy of the run in `earlierDir`, shown as that run had it. */
export async function reuseCopy(run: Run, repo: Repo, earlierDir: string): Promise<RunCopy> {
  if (readRecord(earlierDir)?.view !== "private" || !mayHaveView(run, run.repo!.root)) {
    return { repo, warnings: [] };
  }
  ifExists(() => Deno.renameSync(runFile(earlierDir, "layer"), runFile(run.outcome.dir, "layer")));
  return { repo, tree: await mountableTree(run, repo, false), warnings: [] };
}

/** Copies the checkout as it is now, for the members of a run to start from, and removes that after `action`. */
export async function withBase(
  run: Run,
  action: (base: string) => Promise<Failure | undefined>,
): Promise<Failure | undefined> {
  const { id, repo } = run.outcome.record;
  let base: string;
  try {
    base = (await makeCopy(run, baseName(id), { isShared: true })).repo.root;
  } catch (error) {
    if (isDelegateError(error)) return failure("setup_failed", error.message);
    throw error;
  }
  try {
    return await action(base);
  } finally {
    await removeWorktree(repo!, base, run.job.context.env, { spare: !run.signal.aborted });
  }
}
