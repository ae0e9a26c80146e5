import { stat } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import { type Baseline, takeBaseline } from "../workspace/baseline.ts";
import { compare, PATCH_FILE, release } from "../workspace/compare.ts";
import type { Run } from "./open_run.ts";

/** Starts to take the tree's baseline. There is none outside a repository. */
export function startBaseline({ repo, task, store, outcome }: Run): Promise<Baseline> | undefined {
  if (!repo) return undefined;
  return takeBaseline(repo, {
    dir: outcome.dir,
    exclude: [store, ...task.ownFiles ?? []],
    watch: task.script ? [dirname(task.script)] : [],
  });
}

/** Puts into the outcome what has changed since the baseline. */
export async function noteChanges(run: Run): Promise<void> {
  const { outcome } = run;
  const baseline = await run.baseline;
  // Only now is no git of ours at work, so whatever a version probe left behind can go.
  await run.containment.killStrays();
  if (!baseline) return;
  const { changes, lineCounts, statusLines, disturbed, warnings } = await compare(baseline);
  const patchPath = join(outcome.dir, PATCH_FILE);
  Object.assign(outcome, {
    statusLines,
    disturbed,
    patchPath: changes?.length && stat(patchPath) ? patchPath : null,
  });
  Object.assign(outcome.record, { changes, lineCounts });
  outcome.record.warnings.push(...warnings);
  release(baseline);
}
