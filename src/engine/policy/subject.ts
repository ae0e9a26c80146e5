import type { Access } from "../../agents/types.ts";
import type { Context } from "../../system/context.ts";
import type { Repo } from "../../workspace/types.ts";
import type { Grants, Role } from "../types.ts";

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

/** Whom a policy is for, and where they work. */
export interface Subject extends Grants {
  role: Role;
  /** The key of a worker's CLI, whose own login stays readable. */
  agent?: string;
  access: Access;
  /** The caller's. */
  context: Context;
  cwd: string;
  repo: Repo | null;
  /** The work tree, or outside git `cwd`. */
  root: string;
  /** The user's checkout, where the work is done at another path. */
  checkout?: string;
  facts: TreeFacts;
}
