import type { Access } from "../../agents/types.ts";
import type { Context } from "../../system/context.ts";
import type { Repo } from "../../workspace/types.ts";
import type { TreeFacts } from "../policy.ts";
import type { Grants, Role } from "../types.ts";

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
