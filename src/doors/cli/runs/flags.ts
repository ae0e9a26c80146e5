// The flags that describe a run, and the request's settings that they stand for.
import { type Access, agreedAccess, type Grants, type RunSettings, VALUE_RULES } from "../../../mod.ts";
import { DelegateError } from "../../../system/errors.ts";
import type { Flags, FlagTable } from "../../../system/flags.ts";

const ACCESS_FLAGS = { "read-only": "read", write: "write", "full-access": "full" } as const;

/** The flags that widen a sandbox. */
export const allowFlags = {
  "allow-net": {
    value: "HOST",
    repeatable: true,
    ...VALUE_RULES.allowNet,
    help: "Let the worker's shell reach this host; registries stands for the project's. Repeatable.",
  },
  "allow-write": { value: "DIR", repeatable: true, help: "Let the worker write here too. Repeatable." },
  "allow-read": { value: "PATH", repeatable: true, help: "Let it read these credentials. Repeatable." },
  "keep-env": {
    value: "NAME",
    repeatable: true,
    ...VALUE_RULES.keepEnv,
    help: "Let its commands see this secret variable. Repeatable.",
  },
} satisfies FlagTable;

/** What those flags grant. */
export function grantsFrom(flags: Flags<typeof allowFlags>): Grants {
  return {
    allowNet: flags["allow-net"],
    allowWrite: flags["allow-write"],
    allowRead: flags["allow-read"],
    keepEnv: flags["keep-env"],
  };
}

/** The flags that a follow-up may give anew. */
export const turnFlags = {
  brief: { value: "FILE", help: "Read the task from a file." },
  "read-only": { help: "The worker may only read." },
  write: { help: "It may edit, and run commands in a sandbox." },
  "full-access": { help: "No sandbox. Only with the user's consent." },
  ...allowFlags,
  timeout: { value: "D", help: "Stop after this long, such as 90s or 1h30m." },
  "stall-timeout": {
    value: "D",
    help: "Stop a worker that is silent, with no command running, for this long (default 20m).",
  },
  "max-turns": { value: "N", ...VALUE_RULES.maxTurns, help: "Stop after this many model turns." },
  "max-budget-usd": {
    value: "USD",
    ...VALUE_RULES.maxBudgetUsd,
    help: "Stop once this much is spent. The last turn may overshoot.",
  },
  verify: { value: "CMD", repeatable: true, help: "A check that must pass afterwards. Repeatable." },
  rounds: { value: "N", ...VALUE_RULES.rounds, help: "Worker turns to make the checks pass (default 1)." },
  escalate: { value: "W", help: "A stronger worker, for when the rounds are spent and a check still fails." },
  "wait-for-reset": { help: "On a usage limit, sleep until it ends and go on." },
  image: { value: "FILE", repeatable: true, help: "A picture that goes with the task. Repeatable." },
  "no-verify": { help: "Skip the project's default checks." },
  "allow-test-edits": { help: "Changing the tests or the check is the task." },
  name: { value: "NAME", ...VALUE_RULES.name, help: "A name to use in place of the run's id." },
  "verify-unsandboxed": { help: "Run the checks with your own rights." },
  "in-place": { help: "The worker edits the tree itself, with no private view." },
  detach: { help: "Return once the run has started." },
} satisfies FlagTable;

/** The flags of `delegate run`. */
export const runFlags = {
  type: { value: "T", ...VALUE_RULES.type, help: "chore, implement, explore, review, or your own." },
  agent: { value: "A", help: "The CLI. Default: the first that is installed." },
  model: { value: "[A:]M[@E]", help: "The model, with its CLI and its effort if needed." },
  lane: { value: "L", help: "A named preset; see delegate lanes." },
  fallback: { value: "M[,M]", repeatable: true, help: "Models to move to when one cannot serve." },
  "best-of": {
    value: "N|W,W",
    ...VALUE_RULES.bestOf,
    help: "Make several attempts side by side, and deliver the best that passes.",
  },
  from: { value: "RUN", help: "Hand the worker that run's report or findings." },
  cd: { value: "DIR", help: "The worker's directory. Default: the current one." },
  worktree: { help: "Work in a copy; the checkout waits for apply." },
  setup: { value: "CMD", help: "Run this in the worktree first, unsandboxed." },
  ...turnFlags,
} satisfies FlagTable;

/** The level that the flags ask for, if any. */
export function askedAccess(flags: { [Name in keyof typeof ACCESS_FLAGS]?: true }): Access | undefined {
  return agreedAccess(
    Object.entries(ACCESS_FLAGS).filter(([name]) => name in flags).map((
      [name, level],
    ) => [`--${name}`, level]),
  );
}

/** The number in a flag's value, if it was given. */
export function numberIn(value: string | undefined): number | undefined {
  return value === undefined ? undefined : Number(value);
}

/** The settings that the flags ask for. */
export function settingsFrom(flags: Flags<typeof runFlags>): RunSettings {
  const { agent, model, lane, fallback, worktree, setup, timeout, name } = flags;
  if (flags.verify && flags["no-verify"]) {
    throw new DelegateError("--verify and --no-verify are mutually exclusive: pass only one");
  }
  const verify = flags["no-verify"] ? [] : flags.verify;
  return {
    ...{ agent, model, lane, fallback, worktree, setup, timeout, verify, name },
    allowTestEdits: flags["allow-test-edits"],
    ...{ bestOf: flags["best-of"], escalate: flags.escalate, from: flags.from },
    ...{ images: flags.image, waitForReset: flags["wait-for-reset"] },
    type: flags.type?.toLowerCase(),
    cwd: flags.cd,
    inPlace: flags["in-place"],
    access: askedAccess(flags),
    ...grantsFrom(flags),
    stallTimeout: flags["stall-timeout"],
    maxTurns: numberIn(flags["max-turns"]),
    maxBudgetUsd: numberIn(flags["max-budget-usd"]),
    rounds: numberIn(flags.rounds),
    verifyUnsandboxed: flags["verify-unsandboxed"],
  };
}
