import type { Attachments, RunHooks, WorktreePlan } from "../engine/types.ts";
import type { RunRecord } from "../store/record.ts";
import type { Subject } from "./review/types.ts";

/** What belongs to one call rather than to the request. All but the hooks is plain data. */
export interface RunOptions extends Attachments, RunHooks {
  /** The door's name, for the record. */
  door: string;
  /** Whether `steer` may reach it. The relay and the scripts keep a plain stdin. */
  steerable?: boolean;
  /** Lines for the worker's prompt that hold for this run alone. */
  notes?: string[];
  /** What lists show, where the task holds more than the user's words. */
  objective?: string;
  /** For a member of another run. */
  partOf?: RunRecord["partOf"];
  worktreePlan?: Omit<WorktreePlan, "setup">;
  /** What a review is of, once that has been gathered. */
  subject?: Subject;
}
