import type { Sandbox } from "../confine/types.ts";
import type { Containment } from "../process/types.ts";
import type { Baseline } from "../workspace/changes/baseline.ts";
import type { Installed } from "../workspace/changes/packages.ts";
import type { Repo } from "../workspace/types.ts";
import type { SecretSet } from "./secrets/secret_set.ts";
import type { LogFile } from "./stream/log_file.ts";
import type { Job, Outcome, RunHooks, Stage, WorkerJob } from "./types.ts";
import type { Tree, ViewStage } from "./view/types.ts";
import type { Enclosure } from "./worker/types.ts";

/** A run in progress, and all that it holds. */
export interface Run<J extends Job = Job> {
  job: J;
  hooks: RunHooks;
  /** Aborted when the caller, or `delegate cancel`, stops the run. */
  signal: AbortSignal;
  outcome: Outcome;
  /** The tree that the work is done in, as its programs see it. */
  repo: Repo | null;
  store: string;
  containment: Containment;
  /** For the checks and a confined set-up; undefined where they need none. */
  sandbox?: Sandbox;
  /** Our sandbox around this turn's CLI, if it runs in that. */
  enclosure?: Enclosure;
  stdout: LogFile;
  stderr: LogFile;
  secrets: SecretSet;
  /** What baselines are taken in, where there is no `repo`. */
  standIn?: Repo;
  /** The tree as it was before this round's first worker. */
  baseline?: Promise<Baseline>;
  /** In place: the packages that its workers could edit. */
  installed?: Installed;
  /** Where its programs work now. */
  stage?: Stage;
  /** What its views stand on; undefined if it works in place. */
  tree?: Tree;
  /** The view that is mounted now. */
  view?: ViewStage;
  /** Counts the stretches of work that each have a baseline, from 1. */
  round: number;
  /** When the timeout passes, by `awakeMs`. It is set by the first launch. */
  deadline?: number;
}

/** A run that has a worker. */
export type WorkerRun = Run<WorkerJob>;
