import type { Failure } from "../agents/failures.ts";
import type { Access, Usage } from "../agents/types.ts";
import type { Change, LineCount } from "../workspace/types.ts";

/** The format of `run.json`. A reader passes over a record of a later one. */
export const RECORD_VERSION = 1;

/** `lost` is never stored: it is a `running` record whose lock nobody holds. */
export type Status =
  | "running"
  | "completed"
  | "partial"
  | "needs_input"
  | "failed"
  | "timeout"
  | "cancelled"
  | "lost";

/** How a process ended. `code` is 128 plus the number of a fatal signal. */
export interface Exit {
  code: number;
  signal: string | null;
}

/** One turn of one worker. */
export interface Attempt {
  agent: string;
  /** As the user named it, and as the CLI did. */
  model: string | null;
  reportedModel: string | null;
  sessionId: string | null;
  error: Failure | null;
  /** This turn's own share. */
  usage: Usage | null;
  /** The figures as the CLI gave them, from which a later turn's share is worked out. */
  reportedUsage: Usage | null;
  /** Who paid, where the CLI tells. A subscription's cost is what the API would have charged. */
  billing: "subscription" | "api_key" | null;
  /** Where its output starts in `events.jsonl`. */
  logStart: number;
}

/** One command that we ran to check the work. */
export interface Check {
  command: string;
  exitCode: number;
  /** The end of what it printed. */
  output: string;
}

/** One task of a batch. */
export interface TaskState {
  id: string;
  status: Status | "waiting" | "skipped";
  needs: string[];
  agent: string;
  runId: string | null;
  /** Whether an earlier run of the file did it. */
  reused: boolean;
  summary: string;
  error: Failure | null;
}

/** The small, lasting account of one run. */
export interface RunRecord {
  version: typeof RECORD_VERSION;
  id: string;
  /** The front door that started it. */
  door: string;
  status: Status;
  agent: string;
  /** As the user named it. */
  model: string | null;
  type: string | null;
  /** The start of the brief. */
  objective: string;
  cwd: string;
  /** The work tree's root; null outside git. */
  repo: string | null;
  /** The supervisor's. Only the lock says whether it still is. */
  pid: number;
  startedAt: string;
  finishedAt: string | null;
  access: Access;
  enforcedBy: string | null;
  sessionId: string | null;
  /** The Summary section of the worker's report, or else its start. */
  summary: string;
  changes: Change[] | null;
  /** One for each of `changes`; null for a binary file. */
  lineCounts: (LineCount | null)[];
  warnings: string[];
  /** The sum over `attempts`. */
  usage: Usage | null;
  attempts: Attempt[];
  /** Those of the last round. */
  checks: Check[];
  /** The last worker's. */
  exit: Exit | null;
  error: Failure | null;
  /** Where the worker ran, if not in the checkout. */
  worktree: string | null;
  /** Whether the changes are in the checkout now. */
  applied: boolean;
  /** The writing runs that shared its tree, whose changes cannot be told from its own. */
  overlaps: string[];
  /** The run that it is a follow-up to. */
  follows: string | null;
  /** What its front door needs to run it again. */
  settings: object | null;
  /** What a live run's worker waits for. */
  waitingFor?: string;
  /** For a batch: its tasks, each of which is a run. */
  tasks?: TaskState[];
  /** For a task of a batch: that batch, and what the task was when it ran, and in what state the checkout was. */
  partOf?: { batch: string; fingerprint: string; checkout?: string };
}
