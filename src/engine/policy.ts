// The policy for a run's programs.
import type { Policy } from "../confine/policy.ts";
import { tempDir } from "../system/context.ts";
import { gitPathsOf } from "../workspace/git/repo.ts";
import type { Run } from "./run.ts";
import type { Role } from "./types.ts";

/** What is known of the tree when a stage begins. */
export interface TreeFacts {
  /** Whether a view takes the writes to it and to its git directories. */
  isPrivate: boolean;
  /** Whether a namespace can lay layers over the caches. */
  hasNamespace: boolean;
  /** Its untracked files and top ignored paths, by their absolute path as the program sees them. A directory ends in a slash. */
  loosePaths: string[];
  /** What the program must be able to read, though it lies in the store. */
  readable: string[];
  /** What must not be written, since no copy of it could be kept. */
  unsaved: string[];
}

/** The policy for one stage of a run; undefined where nothing confines it. */
export function policyFor(run: Run, role: Role, facts: TreeFacts): Promise<Policy | undefined> {
  const { job: { access, cwd, allowNet = [], allowWrite = [], context }, repo } = run;
  if (access === "full") return Promise.resolve(undefined);
  const tree = access === "read" && role !== "setup" ? [] : [repo?.root ?? cwd, ...allowWrite];
  return Promise.resolve({
    writable: [...tree, "/tmp", tempDir(context.env)],
    readOnly: [...facts.isPrivate ? [] : gitPathsOf(repo), ...facts.unsaved],
    ...{ hidden: [], readable: facts.readable, caches: [], masks: [], withheld: [], env: {}, allowNet },
  });
}
