import type { FileMove } from "../process/types.ts";
import type { Transcript } from "../agents/transcript.ts";
import type { Access, Agent, Settings } from "../agents/types.ts";
import type { Namespace } from "../confine/namespace.ts";
import type { Policy } from "../confine/policy.ts";
import type { RunRecord, Status } from "../store/record.ts";
import type { Context, Env } from "../system/context.ts";

/** The worktree that a job runs in. */
export interface WorktreePlan {
  /** A command to run there first. */
  setup?: string;
  /** The set-up gets the checks' sandbox: it comes from a file, not from the command line. */
  confinedSetup?: boolean;
  /** The set-up is passed over where the checkout has dependencies to share. */
  isSetupOptional?: boolean;
  /** The worktree goes when the run ends, if the run's snapshot holds all of its work. */
  temporary?: boolean;
  /** The copy to start from, in place of the checkout: a batch's. `ignoredPaths` reads its ignored paths. */
  base?: string;
  /** The directories of earlier runs whose changes the worker starts from. They are no part of its own. */
  layers?: string[];
  /** An earlier run whose unapplied work this one goes on with, in its worktree if that still stands. */
  continues?: { dir: string; worktree: string | null };
}

/** The files and variables that a door adds to one run. A follow-up has its own. */
export interface Attachments {
  /** The script that the caller ran, which the worker could replace. */
  script?: string;
  /** A directory of the caller's, which gets the run's files too. */
  outDir?: string;
  /** A directory outside the tree that holds files for the worker. */
  scratchDir?: string;
  /** A file in which the worker may leave its report, in place of its last message. */
  reportFile?: string;
  /** The caller's own files, which are no part of what changed. */
  ownFiles?: string[];
  /** The caller needs `statusLines`, which cost a view another `git status`. */
  listsDirtyFiles?: boolean;
  /** Variables for the programs that the run starts. */
  extraEnv?: Env;
  /** A file to rename if we are killed, for readers that cannot see our lock. */
  moveIfKilled?: FileMove;
  /** Ask the CLI for its version. Where that is required, no answer stops the run. */
  versionProbe?: "optional" | "required";
}

/** How the policy is widened. */
export type Grants = Pick<Settings, "allowNet" | "allowWrite" | "allowRead" | "keepEnv">;

/** What the engine needs for any run, with a worker or without. */
export interface Job extends Attachments, Grants {
  /** The caller's. */
  context: Context;
  /** Where its programs start. */
  cwd: string;
  access: Access;
  /** If present, the only variables that its programs inherit. */
  inheritedNames?: string[];
  /** The task types from the first delegation down to this one. */
  chain?: string[];
  verify?: string[];
  verifyUnsandboxed?: boolean;
  /** Whether a pass may depend on the run's changes to tests and to the checks; or the paths for which it may. */
  allowTestEdits?: boolean | string[];
  /** How long a worker may be silent with nothing running, and how long a check may be. */
  stallMs?: number;
  /** For the whole run, counted from the first launch. */
  timeoutMs?: number;
  worktree?: WorktreePlan;
  inPlace?: boolean;
  /** The task's whole text. */
  task: string;
  /** How its record begins. */
  record: Pick<RunRecord, "door" | "agent"> & Partial<RunRecord>;
}

/** A CLI and a model, with the whole prompt for them. */
export interface Assignment extends Pick<Settings, "model" | "effort"> {
  agent: Agent;
  /** The model as the user named it, where the CLI knows it by another name. */
  modelName?: string;
  brief: string;
}

/** A job for a worker. */
export interface WorkerJob extends Job, Settings, Assignment {
  /** Each takes over when the one before it cannot serve. */
  fallbacks?: Assignment[];
  /** How many turns the worker has to make the checks pass. */
  rounds?: number;
  /** It takes over when those are spent, and has as many. */
  escalation?: Assignment;
  waitForReset?: boolean;
  /** What a new session of this worker would have to be told, where `brief` is only what is new. */
  whole?: Pick<WorkerJob, "brief" | "images">;
  /** Makes the report from an answer to `schema`, and may add to the record. Undefined if it is no such answer. */
  readAnswer?(answer: unknown, record: RunRecord): Promise<string | undefined>;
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

/** How a door follows a run and stops it. */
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

/** How a run went: its record, and what is too large or too short-lived for one. */
export interface Outcome {
  record: RunRecord;
  /** The run's directory in the store. */
  dir: string;
  /** What the last worker was launched with. */
  settings: Settings;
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
  /** Its checks passed, but perhaps not on its work. */
  unproven?: boolean;
}

/** What a run's programs are there for. */
export type Role = "setup" | "worker" | "checks";

/** Where the programs of one role run, for one stretch of a run. */
export interface Stage {
  role: Role;
  /** Undefined where nothing confines them. */
  policy?: Policy;
  /** The mounts that they must run in: the view, and the layers over the caches. */
  namespace?: Namespace;
  /** Whether their writes to the tree land in a view. */
  isPrivate: boolean;
}
