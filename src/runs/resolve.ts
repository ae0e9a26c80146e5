import { allowFlags, maxBudgetFlag, maxTurnsFlag } from "../agents/shared/common.ts";
import type { Access } from "../agents/types.ts";
import { findType } from "../config/find_type.ts";
import type { TaskType } from "../config/task_types.ts";
import { agreedAccess, allowances, defaultAccess, existingDirectory } from "./access.ts";
import { repoOf } from "../engine/place.ts";
import { parseDuration } from "../system/duration.ts";
import { UserError } from "../system/errors.ts";
import type { FlagTable, FlagValues } from "../system/flags.ts";

/** What a lane adds to its CLI: the model as that CLI spells it, and the rest. */
export interface LanePreset {
  name: string;
  model?: string;
  effort?: string;
  dials: FlagValues;
}

/** How a task is to be run. It is plain data, kept in the record for follow-ups. */
export interface RunSettings {
  cwd: string;
  access: Access;
  type?: string;
  /** The type as it was defined when the run began. */
  definition?: TaskType;
  agent?: string;
  lane?: LanePreset;
  /** Each as `[agent:]model[@effort]`. */
  model?: string;
  fallback?: string[];
  /** The effort of a relay's run, which names it apart from the model. */
  effort?: string;
  allowNet?: string[];
  allowWrite?: string[];
  timeoutMs?: number;
  stallMs?: number;
  maxTurns?: number;
  maxBudgetUsd?: number;
  verify?: string[];
  rounds?: number;
  verifyUnsandboxed?: boolean;
  worktree?: boolean;
  setup?: string;
}

const ACCESS_FLAGS: Record<string, Access> = { "read-only": "read", write: "write", "full-access": "full" };

/** The flags that a follow-up may give anew. */
export const turnFlags: FlagTable = {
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
  "max-turns": maxTurnsFlag,
  "max-budget-usd": maxBudgetFlag,
  verify: { value: "CMD", repeatable: true, help: "A check that must pass afterwards. Repeatable." },
  rounds: {
    value: "N",
    allowed: /^([1-9]|1\d|20)$/,
    rule: "must be from 1 to 20",
    help: "Worker turns to make the checks pass (default 1).",
  },
  "verify-unsandboxed": { help: "Run the checks with your own rights." },
  detach: { help: "Return once the run has started." },
};

/** The flags of `delegate run`. */
export const runFlags: FlagTable = {
  type: {
    value: "T",
    allowed: /^[\w.-]{1,64}$/,
    rule: "must be a short name such as chore",
    help: "chore, implement, explore, review, or your own.",
  },
  agent: { value: "A", help: "The CLI. Default: the first that is installed." },
  model: { value: "[A:]M[@E]", help: "The model, with its CLI and its effort if needed." },
  lane: { value: "L", help: "A named preset; see delegate lanes." },
  fallback: { value: "M[,M]", repeatable: true, help: "Models to move to when one cannot serve." },
  cd: { value: "DIR", help: "The worker's directory. Default: the current one." },
  worktree: { help: "Work in a copy; the checkout waits for apply." },
  setup: { value: "CMD", help: "Run this in the worktree first, unsandboxed." },
  ...turnFlags,
};

/** The level that the flags ask for, if any. */
export function askedAccess(flags: FlagValues): Access | undefined {
  return agreedAccess(
    Object.keys(ACCESS_FLAGS).filter((name) => flags[name]).map((name) => [`--${name}`, ACCESS_FLAGS[name]]),
  );
}

/** The settings that flags give, over those of an earlier run. */
export async function settingsFrom(flags: FlagValues, earlier?: RunSettings): Promise<RunSettings> {
  const text = (name: string): string | undefined => flags[name] as string | undefined;
  const number = (name: string): number | undefined => flags[name] ? Number(flags[name]) : undefined;
  const type = text("type")?.toLowerCase();
  const cwd = existingDirectory(text("cd") ?? earlier?.cwd ?? ".", earlier ? "the run's directory" : "--cd");
  const root = type || flags.lane ? (await repoOf(cwd))?.root : undefined;
  const definition = type ? await findType(type, root) : undefined;
  const lane = flags.lane
    ? await (await import("../config/lanes/lookup.ts")).findLane(
      text("lane")!,
      root,
      text("agent")?.toLowerCase(),
    )
    : undefined;
  const usual = (earlier ?? definition)?.access === "read" ? "read" : "write";
  // A lane chooses who works; it never lets a reading type write.
  const access = askedAccess(flags) ?? (usual === "read" ? usual : lane?.access ?? defaultAccess(usual));
  const { model, effort, timeout: laneTimeout, ...dials } = lane?.flags ?? {};
  const timeout = text("timeout") ?? laneTimeout as string | undefined;
  const { allowNet = [], allowWrite = [] } = allowances(access, flags);
  const widened = (before: string[] = [], now: string[]): string[] =>
    access === "read" ? [] : [...new Set([...before, ...now])];
  const given = {
    cwd,
    access,
    type,
    definition,
    agent: lane?.agent.key ?? text("agent")?.toLowerCase(),
    lane: lane &&
      { name: text("lane"), model, effort: effort ?? lane.written.effort ?? lane.written.variant, dials },
    model: text("model"),
    // A comma inside brackets belongs to the model's name.
    fallback: (flags.fallback as string[] | undefined)?.flatMap((list) => list.split(/,(?![^[]{0,200}\])/))
      .map((
        name,
      ) => name.trim()),
    allowNet: widened(earlier?.allowNet, allowNet),
    allowWrite: widened(earlier?.allowWrite, allowWrite),
    timeoutMs: timeout ? parseDuration(timeout, "--timeout") : undefined,
    stallMs: flags["stall-timeout"] ? parseDuration(text("stall-timeout")!, "--stall-timeout") : undefined,
    maxTurns: number("max-turns"),
    maxBudgetUsd: number("max-budget-usd"),
    verify: flags.verify as string[] | undefined,
    rounds: number("rounds"),
    verifyUnsandboxed: flags["verify-unsandboxed"] as true | undefined,
    worktree: flags.worktree as true | undefined,
    setup: text("setup"),
  };
  const settings = {
    ...earlier,
    ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
  } as RunSettings;
  if (settings.setup && !settings.worktree) {
    throw new UserError("--setup prepares a worktree: add --worktree, or drop it");
  }
  if ((settings.rounds ?? 1) > 1 && !settings.verify) {
    throw new UserError("--rounds is for failed checks: add --verify, or drop it");
  }
  if (settings.verify?.some((command) => !command.trim())) {
    throw new UserError("--verify is blank, and would always pass: give a command");
  }
  return settings;
}
