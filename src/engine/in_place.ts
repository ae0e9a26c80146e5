// Where a run's programs work, for one stretch of the run.
import { join } from "../system/path.ts";
import type { Baseline } from "../workspace/changes/baseline.ts";
import { plain } from "../workspace/git/path.ts";
import { policyFor } from "./policy.ts";
import type { Run } from "./run.ts";
import type { Role, Stage } from "./types.ts";

function loosePathsOf(baseline: Baseline | undefined): string[] {
  if (!baseline?.start) return [];
  const { untracked, ignored } = baseline.start.status;
  return [...untracked, ...ignored].map((path) => join(baseline.repo.root, plain(path)));
}

/** The stage for programs that work in the tree itself. */
export async function stageInPlace(run: Run, role: Role, baseline?: Baseline): Promise<Stage> {
  const facts = {
    isPrivate: false,
    hasNamespace: false,
    loosePaths: loosePathsOf(baseline),
    readable: [],
    unsaved: baseline?.unsaved ?? [],
  };
  return { role, isPrivate: false, policy: await policyFor(run, role, facts) };
}
