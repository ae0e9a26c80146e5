// The observe file: a run's state, for callers that poll.
import { readJson, replaceJson } from "../../system/files.ts";
import { timestamp } from "./metrics.ts";
import type { RunFiles } from "./run_files.ts";

/** The content of an observe file. Keys beyond these appear once they apply. */
export interface Observation {
  schema_version: 1;
  run: Omit<RunFacts, "observe_file"> & { effort?: object };
  state: { phase: "prepared" | "superseded" | "running" | "ended" | "stalled"; [field: string]: unknown };
  heartbeat: Record<string, unknown>;
  events: object[];
  streams: Record<string, object>;
  lineage?: { lineage_id: string; followup_of: string | null };
  [key: string]: unknown;
}

/** What a run is, before it has started. */
export interface RunFacts extends RunFiles {
  task_type: string;
  model: string;
  backend: string;
  requester_session_id: string;
  model_source: string | null;
}

/** Adds an event. */
export function noteEvent(observation: Observation, kind: string, fields: object = {}): void {
  observation.events.push({ kind, ts: timestamp(), ...fields });
}

/** The observation of a run that is only prepared. */
export function newObservation({ observe_file: _, ...run }: RunFacts): Observation {
  const now = timestamp();
  const silence = { bytes: 0, truncated: false, content: "" };
  return {
    schema_version: 1,
    run,
    state: {
      phase: "prepared",
      started_at: null,
      ended_at: null,
      exit_code: null,
      duration_ms: null,
      dispatcher_pid: null,
      response_present: false,
    },
    heartbeat: {
      ts: now,
      stdout_bytes: 0,
      stderr_bytes: 0,
      last_stream_change_at: now,
      backend: run.backend,
      child_pid: null,
    },
    events: [{ kind: "run_created", ts: now }],
    streams: { stdout: silence, stderr: silence },
  };
}

/** An observe file's content; undefined if there is none, or it is not one. */
export function readObservation(path: string): Observation | undefined {
  const found = readJson(path);
  return found?.run && found.state && Array.isArray(found.events) ? found : undefined;
}

/** Publishes an observation. */
export function saveObservation(path: string, observation: Observation): void {
  replaceJson(path, observation);
}
