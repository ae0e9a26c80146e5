// A stage for checks whose writes are all dropped.
import { join, relative } from "../../system/path.ts";
import type { Edit } from "../../workspace/edit.ts";
import { overwrite } from "../../workspace/snapshot/restore.ts";
import { createWorktree, removeWorktree } from "../../workspace/worktree/lifecycle.ts";
import { proofName } from "../../workspace/worktree/places.ts";
import type { Run } from "../run.ts";
import { stageInPlace } from "../in_place.ts";
import { closeView, openView } from "../view/open.ts";
import { type Checked, runCommands } from "./commands.ts";

/** Runs the checks on the run's tree with `edits` made, in a view or else in a copy. The tree itself stays as it is. */
export async function checkThrowaway(run: Run, edits: Edit[]): Promise<Checked> {
  const { tree, job, store, outcome: { record, dir } } = run;
  const { env } = job.context;
  if (tree) {
    const stage = await openView(run, "checks", tree);
    try {
      await overwrite(edits, stage.namespace.reach(tree.root), dir, env);
      return await runCommands({ ...run, stage });
    } finally {
      closeView(stage);
    }
  }
  const { repo } = await createWorktree(run.repo!, store, proofName(record.id), { mounted: false });
  try {
    await overwrite(edits, repo.root, dir, env);
    const inCopy = {
      ...run,
      repo,
      job: { ...job, cwd: join(repo.root, relative(run.repo!.root, Deno.realPathSync(job.cwd))) },
    };
    return await runCommands({ ...inCopy, stage: await stageInPlace(inCopy, "checks") });
  } finally {
    await removeWorktree(run.repo!.root, repo.root, env, { spare: !job.worktree });
  }
}
