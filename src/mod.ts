// What Delegate can do. docs/api.md describes the first group; the doors use the rest too.
export { followUp, start, type StartOptions } from "./runs/start.ts";
export {
  cancel,
  get,
  list,
  type ListOptions,
  liveRuns,
  settingsOf,
  wait,
  waitForRuns,
  type WaitOptions,
} from "./runs/status.ts";
export { events, rawLog, type RunEvent } from "./runs/events.ts";
export { type Diff, diff, type DiffOptions } from "./runs/diff.ts";
export {
  acceptDefaults,
  apply,
  proposeDefaults,
  review,
  reviewRequest,
  steer,
  undo,
  verify,
} from "./runs/on_demand.ts";
export type { ApplyOptions } from "./runs/landing/apply.ts";
export type { Restored, RestoreOptions } from "./runs/landing/types.ts";
export type { VerifyOptions } from "./runs/verify.ts";
export type { Proposal } from "./runs/init.ts";
export { clean, type Cleaned, type CleanOptions } from "./runs/clean.ts";
export { batch } from "./batch/mod.ts";
export { paidTurns, reportOf, type Run, toRun, type Turn } from "./runs/run.ts";
export { usage, USAGE_GROUPS, type UsageRow } from "./runs/usage.ts";
export type { ResolvedRequest, ResolvedSettings, RunRequest, RunSettings } from "./store/request.ts";
export {
  type Check,
  type Finding,
  type MemberState,
  type RunRecord,
  SEVERITIES,
  type Status,
  type TaskState,
} from "./store/record.ts";
export type { Quota } from "./store/quota.ts";
export type { ReviewOptions } from "./runs/review/request.ts";
export type { Context, Env } from "./system/context.ts";
export { DelegateError, type ErrorKind } from "./system/errors.ts";

// A run in the caller's own process, and the parts of a request.
export { checkRequest, resolve } from "./runs/resolve.ts";
export { execute } from "./runs/execute.ts";
export type { RunOptions } from "./runs/options.ts";
export { supervise } from "./supervise.ts";
export type { Grants, Outcome, Progress, RunHooks } from "./engine/types.ts";
export {
  type BatchOptions,
  type BatchPreview,
  DEFAULT_JOBS,
  executeBatch,
  type Plan,
  planBatch,
  previewBatch,
} from "./batch/mod.ts";
export { agreedAccess, defaultAccess } from "./runs/access.ts";
export { extendChain, isInWorker, parseChain } from "./runs/chain.ts";
export { costOf, formatUsd } from "./runs/cost.ts";
export { VALUE_RULES } from "./config/rules.ts";
export { headlineOf } from "./runs/review/headline.ts";
export { excerptOf } from "./engine/checks/excerpt.ts";
export { keyFor } from "./system/key.ts";

export * from "./agents/mod.ts";
export * from "./config/mod.ts";
export * from "./doctor/mod.ts";
export * from "./install/mod.ts";
export * from "./panes/mod.ts";
export * from "./workspace/mod.ts";
export { isSecretVariable } from "./confine/secret_names.ts";
