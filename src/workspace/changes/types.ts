import type { FileState } from "../file_state.ts";
import type { ConfigState } from "../git/config.ts";
import type { GitIndex } from "../git/index.ts";
import type { GitPath } from "../git/path.ts";
import type { GitState } from "../git/state.ts";
import type { Status } from "../git/status.ts";
import type { Repo } from "../types.ts";
import type { Signatures } from "../watched_files.ts";
import type { Captured, Spool } from "./spool.ts";

/** What all the repositories of one run share. */
export interface Scope {
  dir: string;
  /** The run's own files and directories, relative to the outermost root. */
  exempt: Set<GitPath>;
  spool: Spool;
  /** Whether ignored files are copied too, and all is kept on disk. */
  backsUp?: boolean;
}

/** What one top ignored path holds. Directories end in a slash. */
export interface IgnoredContents<State extends FileState = FileState> {
  files: Map<GitPath, State>;
  /** The directories that a tool can make again. */
  generated: GitPath[];
  /** Those that cannot be copied: they are unreadable, a repository's own, or too large. */
  unlisted: GitPath[];
}

/** One repository at the start of a run. */
export interface TreeStart {
  repo: Repo;
  /** Its path in the outermost repository: empty, or ending in a slash. */
  prefix: GitPath;
  status: Status;
  index: GitIndex;
  config: ConfigState;
  gitState: GitState;
  takenAtMs: number;
  /** The files that the index does not describe. Undefined stands for a missing one. */
  captured: Map<GitPath, Captured | undefined>;
  /** The signatures of ignored files. An ignored directory has none. */
  ignored: Map<GitPath, string>;
  /** What each top ignored path held, where they are backed up. */
  copies: Map<GitPath, IgnoredContents<Captured>>;
  /** Submodules and nested repositories, by their path with a trailing slash. Null if git refuses one. */
  children: Map<GitPath, TreeStart | null>;
}

/** A repository at the start of a run. */
export interface Baseline {
  repo: Repo;
  scope: Scope;
  /** Real paths. */
  exempt: string[];
  watch: string[];
  /** Undefined if git could not answer, and `fault` then says why. */
  start?: TreeStart;
  fault?: string;
  callerFiles: Signatures;
  /** For a worktree: the checkout that its changes are meant for. */
  checkout?: string;
  /** With a backup: the dirty and ignored paths that it lacks, which must not be written. They are absolute. */
  unsaved: string[];
  /** Whether the last comparison could not be saved, which leaves the backup as the only copy. */
  isNeeded?: boolean;
}
