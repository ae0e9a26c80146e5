import type { RunRecord } from "../../store/record.ts";
import type { FilePatch } from "../../workspace/git/file_patches.ts";

/** A change to review. */
export interface Diff {
  /** The ref or the commit that it is taken against, and what it is in words. */
  base: string;
  about: string;
  patches: FilePatch[];
}

/** What reviewers are given, as plain data. */
export interface Subject {
  reviewed: NonNullable<RunRecord["reviewed"]>;
  patch: string;
  /** The commit, or the directory of the run, that has the files as they are reviewed. Default: the work tree. */
  commit?: string;
  runDir?: string;
}
