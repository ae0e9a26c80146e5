import type { Env } from "../system/context.ts";

/** A git work tree. All paths are absolute and real. */
export interface Repo {
  root: string;
  gitDir: string;
  /** Differs from `gitDir` in a linked worktree. */
  commonDir: string;
  /** Where git looks for hooks, going by `core.hooksPath`. */
  hooksDir: string;
  /** Its git directory lies in another repository's work tree. */
  isNested?: boolean;
  /** Bytes in an object id: 20, or 32 with SHA-256. */
  idLength: number;
  /** The caller's environment, which git runs with. It may hold keys, so a `Repo` is never stored. */
  env: Env;
}

/** One path that differs between the start and the end of a run, relative to the repository's root. */
export interface Change {
  path: string;
  kind: "added" | "modified" | "deleted" | "renamed";
  from?: string;
}

/** One top ignored path that a run wrote or deleted. A directory ends in a slash. */
export interface IgnoredChange {
  path: string;
  kind: "added" | "modified" | "deleted";
  /** Whether the checkout gets it. */
  delivered: boolean;
}

/** Lines that a change adds and removes. */
export interface LineCount {
  added: number;
  removed: number;
}

/** What a run did to its repository. */
export interface Comparison {
  /** Null if git could not answer. */
  changes: Change[] | null;
  /** One for each of `changes`, in its order; null for a binary file or one that is not in the patch. */
  lineCounts: (LineCount | null)[];
  ignored: IgnoredChange[];
  /** The paths at which uncommitted work was deleted or replaced. */
  discarded?: string[];
  /** The lines of `git status --porcelain` at the end; null if git could not answer. */
  statusLines: string[] | null;
  /** The tripwire: whether anything differs, git's own state included. Null if part could not be inspected. */
  disturbed: boolean | null;
  warnings: string[];
}
