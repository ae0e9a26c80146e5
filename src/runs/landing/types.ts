import type { Context } from "../../system/context.ts";
import type { Change } from "../../workspace/types.ts";

/** How to apply or undo. */
export interface RestoreOptions extends Context {
  /** Leave out what the run could not keep a copy of, instead of refusing. */
  skipUnsaved?: boolean;
  /** Only what lies at or below these paths. `apply` then also delivers what was held back there. */
  only?: string[];
  /** Say what would change, and write nothing. */
  dryRun?: boolean;
}

/** What `apply` or `undo` did. */
export interface Restored {
  /** The run's, or the last of several. */
  id: string;
  /** Whether all of its changes are in the checkout now. */
  applied: boolean;
  changes: Change[];
  /** After `apply`: the run's worktree, if it had to stay. */
  worktree?: string | null;
  /** The files that were left with conflict markers. */
  conflicts?: string[];
  /** The commits that were made, oldest first, and their branch if it is a new one. */
  commits?: string[];
  branch?: string;
  warnings: string[];
}
