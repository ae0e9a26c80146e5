// Reads the records of earlier formats. The result is validated like any other.
import type { RawEvent as Json } from "../agents/events.ts";
import { formatDuration } from "../system/duration.ts";
import { REQUEST_VERSION } from "./request.ts";

/** Format 1 kept each door's own settings, and only the worker that answered. */
function requestOfFormat1({ door, cwd, access, agent, model, type, settings }: Json): Json {
  const { definition, lane: asked, timeoutMs, effort, ...same } = settings ?? {};
  const lane = same.agent === agent ? asked : undefined;
  const isNative = door === "relay" || (lane && !same.model);
  return {
    ...same,
    version: REQUEST_VERSION,
    cwd,
    access,
    worker: { agent, [isNative ? "model" : "modelName"]: model ?? undefined, effort: effort ?? lane?.effort },
    type: definition ??
      (type
        ? { name: type, access: access === "read" ? access : "write", headings: [], instructions: "" }
        : undefined),
    timeout: timeoutMs ? formatDuration(timeoutMs) : undefined,
    plain: door === "relay",
    agentOptions: lane && { provider: lane.dials?.provider, noForce: lane.dials?.["no-force"] },
  };
}

/** A parsed `run.json` in the current format, if it was in an earlier one. */
export function migrate(record: Json): Json {
  if (record.version !== 1) return record;
  return {
    ...record,
    version: 2,
    ...record.tasks ? { batch: record.settings } : { request: requestOfFormat1(record) },
  };
}
