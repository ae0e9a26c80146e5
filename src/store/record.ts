// The small, lasting account of one run: `run.json`.
import * as z from "zod/mini";
import type { Failure } from "../agents/failures.ts";
import { resolvedSettingsSchema } from "./request.ts";

/** The format of `run.json`. `migrate.ts` reads the earlier ones. */
export const RECORD_VERSION = 2;

const text = z.string();
const maybeText = z.nullable(text);
const figure = z.nullable(z.number());

/** A `lost` run has a `running` record whose lock nobody holds. That is stored once its changes are recovered. */
const STATUSES = [
  "running",
  "completed",
  "partial",
  "needs_input",
  "unproven",
  "failed",
  "timeout",
  "cancelled",
  "lost",
] as const;

const failureSchema = z.nullable(z.object({
  kind: z.custom<Failure["kind"]>((kind) => typeof kind === "string"),
  message: text,
  retryable: z.boolean(),
  available: z.optional(z.array(text)),
  resetsAt: z.optional(text),
}));

const usageSchema = z.nullable(
  z.object({ inputTokens: figure, cachedInputTokens: figure, outputTokens: figure, costUsd: figure }),
);

const attemptSchema = z.object({
  agent: text,
  /** As the user named it, and as the CLI did. */
  model: maybeText,
  reportedModel: maybeText,
  sessionId: maybeText,
  error: failureSchema,
  /** This turn's own share. */
  usage: usageSchema,
  /** The figures as the CLI gave them, from which a later turn's share is worked out. */
  reportedUsage: usageSchema,
  /** Who paid, where the CLI tells. A subscription's cost is what the API would have charged. */
  billing: z.nullable(z.enum(["subscription", "api_key"])),
  /** Where its output starts in the log. */
  logStart: z.number(),
});

const checkSchema = z.object({
  command: text,
  exitCode: z.number(),
  /** The end of what it printed or, if it failed, the lines that name and explain that. */
  output: text,
  /** The file with all of its output. */
  log: z._default(maybeText, null),
});

const taskStateSchema = z.object({
  id: text,
  status: z.enum([...STATUSES, "waiting", "skipped"]),
  needs: z.array(text),
  agent: text,
  runId: maybeText,
  /** Whether an earlier run of the file did it. */
  reused: z.boolean(),
  summary: text,
  error: failureSchema,
});

/** Worst first. */
export const SEVERITIES = ["critical", "high", "medium", "low"] as const;

const findingSchema = z.object({
  file: text,
  line: figure,
  severity: z.enum(SEVERITIES),
  title: text,
  body: text,
  /** Which of the two does not exist. */
  missing: z.optional(z.enum(["file", "line"])),
  /** In a review by several, those that found it. */
  by: z.optional(z.array(text)),
});

const memberSchema = z.object({
  runId: maybeText,
  agent: text,
  model: maybeText,
  status: z.enum(STATUSES),
  error: failureSchema,
});

export const recordSchema = z.object({
  version: z.literal(RECORD_VERSION),
  id: text,
  name: z._default(maybeText, null),
  /** The door that started it. */
  door: text,
  status: z.enum(STATUSES),
  agent: text,
  /** As the user named it. */
  model: maybeText,
  type: maybeText,
  /** The start of the task. */
  objective: text,
  cwd: text,
  /** The work tree's root; null outside git. */
  repo: maybeText,
  /** What tells that repository from another at its path. */
  repoId: z.optional(text),
  /** The supervisor's. Only the lock says whether it still is. */
  pid: z.number(),
  startedAt: text,
  finishedAt: maybeText,
  access: z.enum(["read", "write", "full"]),
  enforcedBy: maybeText,
  sessionId: maybeText,
  /** The Summary section of the worker's report, or else its start. */
  summary: text,
  changes: z.nullable(z.array(z.object({
    path: text,
    kind: z.enum(["added", "modified", "deleted", "renamed"]),
    from: z.optional(text),
  }))),
  /** One for each of `changes`; null for a binary file. */
  lineCounts: z.array(z.nullable(z.object({ added: z.number(), removed: z.number() }))),
  /** The ignored paths that it wrote or deleted, which are not among `changes`. */
  ignored: z._default(
    z.array(z.object({ path: text, kind: z.enum(["added", "modified", "deleted"]), delivered: z.boolean() })),
    [],
  ),
  /** The paths among those two at which uncommitted work was deleted or replaced, if there are any. */
  discarded: z.optional(z.array(text)),
  /** The changed files that gained a secret's value, if there are any. */
  secretFiles: z.optional(z.array(text)),
  /** Whether the worker had a private view of the tree, or edited it itself. */
  view: z._default(z.enum(["private", "in_place"]), "in_place"),
  warnings: z.array(text),
  /** The sum over `attempts`. */
  usage: usageSchema,
  attempts: z.array(attemptSchema),
  /** Those of the last round. */
  checks: z.array(checkSchema),
  /** The last worker's. `code` is 128 plus the number of a fatal signal. */
  exit: z.nullable(z.object({ code: z.number(), signal: maybeText })),
  error: failureSchema,
  /** Where the worker ran, if not in the checkout. */
  worktree: maybeText,
  /** Whether the changes were in the checkout when we last looked. */
  applied: z.boolean(),
  /** The branch that `apply` put them on. */
  branch: z.optional(text),
  /** The status that the worker's own turn came to, whatever the checks said. */
  claim: z.optional(z.enum(STATUSES)),
  /** It only tries checks for another command, and is removed when they end. */
  isTrial: z.optional(z.boolean()),
  /** The writing runs that shared its tree, whose changes cannot be told from its own. */
  overlaps: z.array(text),
  /** The run that it is a follow-up to. */
  follows: maybeText,
  /** What a live run's worker waits for. */
  waitingFor: z.optional(text),
  /** All that was asked for but the task's text, which has a file of its own. A batch has none. */
  request: z.optional(resolvedSettingsSchema),
  /** For a batch: its file, the id that its runs share from one fresh start on, and its tasks. */
  batch: z.optional(z.object({ file: text, series: text })),
  tasks: z.optional(z.array(taskStateSchema)),
  /** For a best-of: its attempts, each with the number of lines that it added and removed. */
  candidates: z.optional(z.array(z.extend(memberSchema, { chosen: z.boolean(), lines: figure }))),
  /** For an attempt of a best-of: another was chosen, so its work need not be kept for ever. */
  isOutdone: z.optional(z.boolean()),
  /** For a review. `about` says in words what was taken. */
  reviewed: z.optional(z.object({ base: text, about: text, files: z.array(text), omitted: z.array(text) })),
  findings: z.optional(z.array(findingSchema)),
  reviewers: z.optional(z.array(memberSchema)),
  /** Whether `steer` can reach it. */
  steerable: z.optional(z.boolean()),
  /** While it sleeps through a usage limit: when that ends. */
  resumesAt: z.optional(text),
  /** For a member of another run: that run. For a batch's task, also what it was then, and a digest of the checkout. */
  partOf: z.optional(z.object({ batch: text, fingerprint: z.optional(text), checkout: z.optional(text) })),
});

export type RunRecord = z.infer<typeof recordSchema>;
export type Status = RunRecord["status"];

/** One turn of one worker. */
export type Attempt = z.infer<typeof attemptSchema>;

/** One command that we ran to check the work. */
export type Check = z.infer<typeof checkSchema>;

/** One task of a batch. */
export type TaskState = z.infer<typeof taskStateSchema>;

/** One of the runs that work side by side for another. */
export type MemberState = z.infer<typeof memberSchema>;

/** Something that a reviewer found. */
export type Finding = z.infer<typeof findingSchema>;

/** Whether a run, or a batch's task, did all of its work. Its checks may have proved nothing. */
export function isDone(status: string): boolean {
  return status === "completed" || status === "unproven";
}

/** The checks that did not pass. */
export function failedOf(checks: Check[]): Check[] {
  return checks.filter(({ exitCode }) => exitCode !== 0);
}

type Group = Pick<RunRecord, "tasks" | "candidates" | "reviewers">;

/** The runs that do one task side by side for a run: a best-of's attempts, or its reviewers. */
export function sideBySideIn({ candidates, reviewers }: Group): MemberState[] | undefined {
  return candidates ?? reviewers;
}

/** The runs that work for a run: those, or a batch's tasks. */
export function membersOf(group: Group): (TaskState | MemberState)[] {
  return group.tasks ?? sideBySideIn(group) ?? [];
}
