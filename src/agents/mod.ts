export type { Usage, WorkerEvent } from "./events.ts";
export type { Failure, FailureKind } from "./failures.ts";
export { allAgents, findAgent, usualAgents } from "./load.ts";
export { REPORT_SCHEMA } from "./report_schema.ts";
export type { Transcript } from "./transcript.ts";
export type { Access, Agent, OptionValues } from "./types.ts";
