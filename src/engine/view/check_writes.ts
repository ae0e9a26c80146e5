// What becomes of the files that checks write in their view.
import { lockRepo } from "../../store/repo_lock.ts";
import { isInside, join } from "../../system/path.ts";
import { warnOf } from "../../system/text.ts";
import { runsByItself } from "../../workspace/directory_kinds.ts";
import { pathIn } from "../../workspace/disk.ts";
import { type Edit, isChange, startsWith } from "../../workspace/edit.ts";
import { covers, plain } from "../../workspace/git/path.ts";
import { keepRewrites } from "../../workspace/snapshot/fold.ts";
import { listChanges } from "../../workspace/snapshot/list_changes.ts";
import { SNAPSHOT_DIR } from "../../workspace/snapshot/names.ts";
import { readWholeSnapshot } from "../../workspace/snapshot/read.ts";
import { applyRun, Conflict } from "../../workspace/snapshot/restore.ts";
import { writeSnapshot } from "../../workspace/snapshot/write.ts";
import type { Comparison } from "../../workspace/types.ts";
import type { Run } from "../run.ts";
import { collect, deliver } from "./finish.ts";
import { isWorthNaming } from "./held.ts";
import { reachTree } from "./tree.ts";
import type { ViewStage } from "./types.ts";

/** What the checks wrote that is no part of the run, and which of the run's files they rewrote. */
export interface CheckWrites {
  written?: Pick<Comparison, "changes" | "warnings">;
  rewritten: string[];
}

/** No `undo` covers these edits, so none may cost the user a byte, or leave something that runs later. */
function isHarmless(edit: Edit, { tree: { root, origin, repo }, baseline }: ViewStage): boolean {
  const { path, before, held, ignored } = edit;
  if (held || ignored) return !held;
  if (runsByItself(path) || repo && isInside(repo.hooksDir, pathIn(origin, path))) return false;
  if (!before || root !== origin || startsWith(edit.after?.read(), before.read())) return true;
  const start = baseline?.start;
  // Git has the bytes of a clean file.
  return start !== undefined && !start.captured.has(path) && !covers(start.children, path);
}

/** Delivers the checks' rewrites of the run's own files as part of the run, and their other writes apart from it. */
export async function finishChecks(run: Run, stage: ViewStage): Promise<CheckWrites> {
  const { job: { context: { env, cwd } }, outcome: { dir: runDir } } = run;
  const { dir, tree: { root } } = stage;
  using base = await reachTree(run, stage.tree);
  const { edits } = await collect(run, stage, base.path);
  const own = new Set(edits.length ? readWholeSnapshot(runDir).filter(isChange).map(({ path }) => path) : []);
  const candidates = edits.filter(({ path }) => own.has(path));
  if (candidates.length) writeSnapshot(join(dir, SNAPSHOT_DIR), root, candidates);
  const rewritten = new Set(candidates.length ? keepRewrites(dir, runDir, root) : []);
  let others = edits.filter((edit) => !own.has(edit.path) && isHarmless(edit, stage));
  const apart = join(dir, "others");
  if (others.length) writeSnapshot(join(apart, SNAPSHOT_DIR), root, others);
  if (rewritten.size) await deliver(run, stage, base.path);
  try {
    using _lock = others.length ? await lockRepo(runDir) : undefined;
    await applyRun(apart, base.path, env, { cwd, skipUnsaved: true });
  } catch (error) {
    if (!(error instanceof Conflict)) throw error;
    others = [];
  }
  const kept = new Set(others);
  const dropped = edits.filter((edit) => !kept.has(edit) && !rewritten.has(edit.path))
    .map(({ path, ignored = path }) => plain(ignored)).filter(isWorthNaming);
  return {
    written: {
      changes: listChanges(others, new Map()).changes,
      warnings: warnOf("these writes were held back", [...new Set(dropped)]),
    },
    rewritten: [...rewritten].map(plain),
  };
}
