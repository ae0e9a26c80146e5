// The files in a run's directory. The workspace adds its snapshot and its patch.
import { listNames } from "../system/files.ts";
import { join } from "../system/path.ts";

const NAMES = {
  record: "run.json",
  lock: "lock",
  task: "task.txt",
  report: "report.md",
  stdout: "events.jsonl",
  stderr: "stderr.txt",
  /** A folder with the whole output of each check and set-up. */
  logs: "logs",
  /** Space for the last record, should the disk fill. */
  reserve: "reserve",
  cancel: "cancel",
  /** A folder with the messages of `steer`. */
  inbox: "inbox",
  /** Made when the supervisor has been killed, once no worker is left. */
  killed: "killed",
  /** The ids of the writing runs that shared its tree. */
  overlaps: "met",
  /** Stands while the changes are being applied or undone, and after a kill in between. */
  restoring: "restoring",
  /** Folders for the baselines of a later round, and of the checks. */
  round: "round",
  checks: "aside",
  /** The repository that stands in for a run in place outside git. */
  standIn: "git",
  /** The folder of a worker's view, until what it holds has been delivered. */
  view: "view",
  /** The snapshot of those turns of a lost run that are in the checkout, while its last turn is not. */
  delivered: "delivered",
  /** A git bundle of what a worker committed, where that was not its files. */
  commits: "commits.bundle",
  /** The folder that a worker's CLI may use, in a store that is otherwise hidden from it. */
  worker: "worker",
  /** The layers that take a run's writes to package caches, and a worktree's changes so far. */
  caches: "caches",
  layer: "layer",
};

export type RunFile = keyof typeof NAMES;

/** The path of one of a run's files. */
export function runFile(dir: string, file: RunFile): string {
  return join(dir, NAMES[file]);
}

/** The directory of another run of the same repository. */
export function siblingDir(dir: string, id: string): string {
  return join(dir, "..", id);
}

/** The store that holds a run's directory. */
export function storeOf(dir: string): string {
  return join(dir, "..", "..", "..");
}

/** The path for the next log of a check or a set-up. */
export function nextLogFile(dir: string): string {
  const logs = runFile(dir, "logs");
  return join(logs, `${listNames(logs).length + 1}.log`);
}
