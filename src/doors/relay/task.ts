import type { Access, Agent, RelayAgent } from "../../agents/types.ts";
import { agreedAccess, allowances, defaultAccess, existingDirectory } from "../../runs/access.ts";
import { repoOf } from "../../engine/place.ts";
import { findResumption } from "../../runs/resume.ts";
import type { Task } from "../../engine/types.ts";
import { parseDuration } from "../../system/duration.ts";
import { UserError } from "../../system/errors.ts";
import type { FlagValues } from "../../system/flags.ts";
import { readBrief } from "../../system/user_text.ts";

/** A task of this door. */
export type RelayTask = Task & { agent: RelayAgent; relayFlags: FlagValues; laneSource?: string };

function askedAccess(agent: Agent, flags: FlagValues): Access | undefined {
  return agreedAccess(
    Object.entries(agent.flags).flatMap(([name, { access }]): [string, Access][] => {
      if (!access || !flags[name]) return [];
      return [
        typeof access === "string"
          ? [`--${name}`, access]
          : [`--${name} ${flags[name]}`, access[flags[name] as string]],
      ];
    }),
  );
}

/** The task that a relay's flags describe. The brief is read last, so a wrong flag never waits on stdin. */
export async function taskFromFlags(agent: RelayAgent, given: FlagValues): Promise<RelayTask> {
  const cwd = existingDirectory(given.cd as string | undefined ?? ".", "--cd");
  const lane = given.lane
    ? await (await import("../../config/lanes/lookup.ts")).findLane(
      given.lane as string,
      (await repoOf(cwd))?.root,
      agent.key,
    )
    : undefined;
  const ownMode = askedAccess(agent, given) !== undefined;
  const chosen = { ...lane?.flags, ...(!ownMode && lane?.modeFlags), ...given };
  const { timeout } = agent.relay;
  const flags: FlagValues = { timeout: typeof timeout === "function" ? timeout(chosen) : timeout, ...chosen };
  for (const [name, { means }] of Object.entries(agent.flags)) {
    if (means && flags[name]) flags[means] = flags[name];
  }
  const text = (name: string): string | undefined => flags[name] as string | undefined;
  const number = (name: string): number | undefined => flags[name] ? Number(flags[name]) : undefined;
  if (flags.session && flags["resume-last"]) {
    throw new UserError("--session and --resume-last are mutually exclusive: pass only one");
  }
  const asked = askedAccess(agent, flags) ?? lane?.access;
  const timeoutMs = flags.timeout ? parseDuration(text("timeout")!, "--timeout") : undefined;

  const resumption = flags.session || flags["resume-last"]
    ? await findResumption(agent, cwd, text("session"))
    : {};
  const access = asked ?? defaultAccess(agent.relay.keepsLevel ? resumption.access : undefined);
  return {
    door: "relay",
    agent,
    cwd,
    ...resumption,
    access,
    ...allowances(access, flags),
    model: text("model"),
    effort: text("effort"),
    maxTurns: number("max-turns"),
    maxBudgetUsd: number("max-budget-usd"),
    timeoutMs,
    relayFlags: flags,
    laneSource: lane?.source,
    wantsVersion: true,
    brief: readBrief(text("brief")),
  };
}
