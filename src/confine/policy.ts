// What a confined program may do. Each sandbox is a rendering of this, and decides nothing itself.
import type { Env } from "../system/context.ts";

/** Stands in every masked value, so that a file that holds one is never delivered over the user's. */
export const MASK_MARKER = "delegate-masked";

/** One policy. All paths are absolute and real, and exist. The deepest one above a file decides. */
export interface Policy {
  /** Where it may write: the work tree unless it only reads, the temporary directories, the caches, and what was allowed. */
  writable: string[];
  /** What stays read-only below those. */
  readOnly: string[];
  /** What it may not read, and the exceptions below those. */
  hidden: string[];
  readable: string[];
  /** The package caches among `writable`, over which a namespace lays a layer that takes the writes. */
  caches: string[];
  /** Files of the work tree that a view shows with this text. */
  masks: { path: string; text: string }[];
  /** The variables that its commands do not get, and those that they get besides. */
  withheld: string[];
  env: Env;
  allowNet: string[];
}

/** What may be done at a path and below it. */
export interface PathRule {
  path: string;
  access: "write" | "read" | "none";
}

/** The policy's paths, outermost first, each once. At one path, `hidden` beats `readOnly`, and that `writable`. */
export function pathRules({ readable, writable, readOnly, hidden }: Policy): PathRule[] {
  const lists = [[readable, "read"], [writable, "write"], [readOnly, "read"], [hidden, "none"]] as const;
  const rules = new Map(lists.flatMap(([paths, access]) => paths.map((path) => [path, access] as const)));
  return Array.from(rules, ([path, access]) => ({ path, access })).sort((a, b) =>
    a.path.length - b.path.length
  );
}

/** The policy that allows and hides nothing, for the trial of a sandbox. */
export const BARE_POLICY: Policy = {
  ...{ writable: [], readOnly: [], hidden: [], readable: [], caches: [] },
  ...{ masks: [], withheld: [], env: {}, allowNet: [] },
};
