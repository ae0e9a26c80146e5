import type { Agent, Settings, Transcript } from "../agents/types.ts";
import type { RunRecord, Status } from "../store/record.ts";
import type { Testament } from "../process/platform.ts";

/** A worker that takes over when the one before it cannot serve. */
export type Fallback = Pick<Task, "agent" | "model" | "modelName" | "effort" | "brief">;

/** The worktree that a task runs in. */
export interface WorktreePlan {
  /** A command to run there first. */
  setup?: string;
  /** The set-up gets the checks' sandbox: it comes from a file, not from the command line. */
  confinedSetup?: boolean;
  /** The worktree goes when the run ends, if the run's snapshot holds all of its work. */
  passing?: boolean;
  /** The directories of earlier runs whose changes the worker starts from. They are no part of its own. */
  layers?: string[];
  /** An earlier run whose unapplied work this one goes on with, in its worktree if that still stands. */
  continues?: { dir: string; worktree: string | null };
}

/** One piece of work: what every front door hands to the engine. */
export interface Task extends Settings {
  /** The front door's name, for the record. */
  door: string;
  agent: Agent;
  /** The worker's whole prompt. */
  brief: string;
  /** The user's own words, where the prompt holds more. */
  objective?: string;
  /** The model as the user named it, where the CLI knows it by another name. */
  modelName?: string;
  fallbacks?: Fallback[];
  /** Commands that check the work, and how many turns the worker has to make them pass. */
  verify?: string[];
  rounds?: number;
  verifyUnsandboxed?: boolean;
  worktree?: WorktreePlan;
  /** Kept in the record as they are. */
  follows?: string;
  settings?: object;
  tasks?: RunRecord["tasks"];
  partOf?: RunRecord["partOf"];
  /** For the whole run, counted from the first launch. */
  timeoutMs?: number;
  /** How long the worker may be silent. */
  stallMs?: number;
  /** Ask the CLI for its version too. */
  wantsVersion?: boolean;
  /** The task's type, and the types of the delegations above it, ending with this one. */
  type?: string;
  chain?: string[];
  /** A file in which the worker may leave its report, in place of its last message. */
  reportFile?: string;
  /** A file to move into place if we are killed, for readers that cannot see our lock. */
  testament?: Testament;
  /** A directory of the caller's, which gets the run's files too. */
  outDir?: string;
  /** The caller's own files, which are no part of what changed. */
  ownFiles?: string[];
  /** The script that the caller ran, which the worker could replace. */
  script?: string;
}

/** A running worker, as of now. */
export interface Progress {
  workerPid: number;
  elapsedMs: number;
  stdoutBytes: number;
  stderrBytes: number;
  lastOutputAt: number;
  transcript: Transcript;
}

/** How a front door follows a run and stops it. */
export interface RunHooks {
  /** Cancels the run. Its reason is the name of the signal that we got. */
  signal?: AbortSignal;
  /** Called once the run is recorded, with an outcome that is filled in as the run goes. */
  onStart?(outcome: Outcome): void;
  /** Called when a command of ours starts: the set-up, or a check. */
  onCommand?(command: string): void;
  /** Called when the worker starts, and a few times a second after that. */
  onProgress?(progress: Progress): void;
  /** The worker's stderr as it comes. The buffer is reused. */
  onStderr?(bytes: Uint8Array): void;
}

/** How a run went: its record, and what is too large or too passing for one. */
export interface Outcome {
  record: RunRecord;
  /** The run's directory in the store. */
  dir: string;
  /** The worker's whole report, or its last message. */
  report: string;
  /** The status that the worker gave its own report, if it gave one. */
  claim?: Status;
  /** The id that was chosen for a new session before the worker started. */
  newSession?: string;
  transcript: Transcript;
  /** The CLI's version; null if it is missing or its probe stopped the run. */
  version: string | null;
  stderrTail: string[];
  /** The signal that the run was cancelled with. */
  cancelledBy?: string;
  /** Whether the worker had given its result and had to be stopped, so that its exit means nothing. */
  lingered: boolean;
  /** Whether the worker was ever launched. */
  dispatched: boolean;
  /** The files that hold its raw output. */
  logs: { stdout: string; stderr: string };
  statusLines: string[] | null;
  /** The tripwire's verdict. */
  disturbed: boolean | null;
  patchPath: string | null;
}
