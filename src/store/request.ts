// The one request that every door makes, and the form in which it is resolved and stored.
import * as z from "zod/mini";

export const REQUEST_VERSION = 1;

const text = z.string().check(z.minLength(1));
const texts = z.array(text);
const access = z.enum(["read", "write", "full"]);
const agentOptions = z.record(
  z.string(),
  z.optional(z.union([z.boolean(), z.string(), z.array(z.string())])),
);

/** The fields that are stored as they were given. */
const kept = {
  /** Hosts that the worker's shell may reach, and directories that it may write besides the work tree. */
  allowNet: texts,
  allowWrite: texts,
  /** Paths that it may read, although they hold credentials. */
  allowRead: texts,
  /** Pass on only the variables that any program needs. */
  cleanEnv: z.boolean(),
  /** Variables that its commands get, although they are secret or `cleanEnv` is set. */
  keepEnv: texts,
  /** Where a CLI's hosts are not known, give it a shell in our sandbox all the same, with the network open. */
  openNetwork: z.boolean(),
  /** A duration such as `90s` or `1h30m`, for the whole run. */
  timeout: text,
  maxTurns: z.int().check(z.positive()),
  maxBudgetUsd: z.number().check(z.positive()),
  /** The longest that one of the worker's commands may take. */
  shellTimeoutMs: z.int().check(z.nonnegative()),
  /** Commands that check the work, which replace the default ones, and how many turns the worker has to make them pass. */
  verify: z.array(z.string()),
  rounds: z.int().check(z.gte(1), z.lte(20)),
  verifyUnsandboxed: z.boolean(),
  /** Changing the tests, or what defines the checks, is the task. */
  allowTestEdits: z.boolean(),
  /** What commands call the run, besides its id. */
  name: text,
  /** The worker edits the tree itself, with no private view. */
  inPlace: z.boolean(),
  /** Work in a copy, after running `setup` there. */
  worktree: z.boolean(),
  setup: text,
  /** On a usage limit whose end is known, sleep until then and go on. */
  waitForReset: z.boolean(),
  /** Picture files that go with the task. */
  images: texts,
  /** The run whose report or findings the worker is handed. */
  from: text,
  /** What to review: a run, a commit, or the work since a base. With none of them it is found out. */
  review: z.partial(z.strictObject({ run: text, commit: text, base: text })),
  /** The task is sent as it is, and the worker's last message is its report. */
  plain: z.boolean(),
  /** False keeps no session to resume; true fixes its id before the worker starts. */
  keepSession: z.boolean(),
  /** The settings that only the chosen CLI has. */
  agentOptions,
};

/** A request without its task. */
export const runSettingsSchema = z.partial(z.strictObject({
  version: z.literal(REQUEST_VERSION),
  /** The worker's directory, from the caller's. */
  cwd: text,
  type: text,
  /** The types of the delegations above this one. */
  chain: texts,
  lane: text,
  agent: text,
  /** As `[agent:]model[@effort]`. */
  model: text,
  /** The model as `agent` spells it, which is passed on unread. */
  nativeModel: text,
  effort: text,
  fallback: texts,
  /** How many attempts to make side by side, or the worker of each. */
  bestOf: z.union([z.int(), text, texts]),
  /** The worker that takes over when the rounds are spent and a check still fails. */
  escalate: text,
  /** The workers of a review. */
  by: texts,
  access,
  /** How long the worker may be silent with nothing running. Null is for ever. */
  stallTimeout: z.nullable(text),
  /** The run whose session this one goes on with, and whose settings it inherits. */
  follows: text,
  /** A session of the CLI's to resume, or the last one in the directory. With `keepAccess` it keeps its level. */
  session: text,
  resumeLast: z.boolean(),
  keepAccess: z.boolean(),
  /** The worker is the CLI's own interface, in a pane. */
  interactive: z.boolean(),
  /** With `policy`, config files only widen the policy. The relay's and the scripts' contracts have no checks. */
  defaults: z.enum(["all", "policy"]),
  ...kept,
}));

const workerSchema = z.object({
  agent: text,
  /** As the CLI spells it, and as the user did. */
  model: z.optional(text),
  modelName: z.optional(text),
  effort: z.optional(text),
});

const taskTypeSchema = z.object({
  name: text,
  access,
  web: z.optional(z.boolean()),
  history: z.optional(z.boolean()),
  headings: texts,
  instructions: z.string(),
});

/** Settings with every lane, type, default and earlier run worked in. */
export const resolvedSettingsSchema = z.object({
  version: z.literal(REQUEST_VERSION),
  cwd: text,
  access,
  worker: workerSchema,
  ...z.partial(z.object({
    fallbacks: z.array(workerSchema),
    /** The workers of a best-of, or of a review by several. `worker` is the first. */
    sideBySide: z.array(workerSchema),
    escalation: workerSchema,
    /** The run whose unapplied work its worktree starts with. */
    buildsOn: text,
    /** As it was defined when the first run began. */
    type: taskTypeSchema,
    /** The types from the first delegation down to this one. */
    chain: texts,
    /** A config's set-up, for a worktree that lacks its dependencies. */
    defaultSetup: text,
    /** What the caller must be told of its settings. The record's own warnings take these over. */
    warnings: texts,
    lane: z.object({ name: text, source: z.enum(["global", "project"]) }),
    stallTimeout: text,
    follows: text,
    session: text,
    resumeLast: z.boolean(),
    ...kept,
  })).shape,
});

export type RunSettings = z.infer<typeof runSettingsSchema>;
export type ResolvedSettings = z.infer<typeof resolvedSettingsSchema>;

/** A CLI, and the model to ask of it. */
export type Worker = z.infer<typeof workerSchema>;

/** What a caller asks for. Only `task` is required. */
export type RunRequest = RunSettings & { task: string };

/** A request that is ready to run. */
export type ResolvedRequest = ResolvedSettings & { task: string };
