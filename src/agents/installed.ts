// Where a CLI is, and whether its release can serve.
import { type Env, homeDir } from "../system/context.ts";
import { dirname, join } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { tryReadJson } from "../system/readable.ts";
import type { Agent, Ask, Program, Settings } from "./types.ts";

/** The program of the CLI's usual name: on PATH, or else where its installer puts it. */
export function findCli({ binary, installDirs = [] }: Agent, env: Env): string | undefined {
  const home = homeDir(env);
  const installed = home ? [...installDirs, ".local/bin"].map((dir) => join(home, dir, binary)) : [];
  return [binary, ...installed].values().map((name) => findProgram(name, env)).find(Boolean);
}

/** How the CLI is started for these settings; undefined if it is not installed. */
export async function locateCli(agent: Agent, settings: Settings, ask: Ask): Promise<Program | undefined> {
  const path = findCli(agent, settings.env);
  if (agent.locate) return await agent.locate(path, settings, ask);
  return path ? { path } : undefined;
}

/** The version of a CLI that npm installed, which is known without starting it. */
export function packagedVersion({ releases }: Agent, path: string): string | undefined {
  const manifest = tryReadJson(join(dirname(Deno.realPathSync(path)), "..", "package.json"));
  return releases && manifest?.name === releases.npm ? manifest.version : undefined;
}

/** The version in what the CLI printed, if that looks as its releases print it. */
export function printedVersion({ releases }: Agent, printed: string): string | undefined {
  return releases?.version.exec(printed)?.[1];
}

/** Whether one version is earlier than another. */
export function isBefore(version: string, other: string): boolean {
  const [has, needs] = [version, other].map((text) => text.split(".").map((part) => parseInt(part)));
  return (needs.map((part, at) => has[at] - part).find(Boolean) ?? 0) < 0;
}

/** Why a release is too old for these settings. One whose version is unknown is not. */
export function whyOutdated(
  agent: Agent,
  version: string | undefined,
  settings: Settings,
  inPane: boolean = false,
): string | undefined {
  const oldest = agent.releases?.oldest(settings, inPane);
  // A build from source calls itself 0.0.0.
  if (!oldest || !version || version.startsWith("0.0.0")) return undefined;
  return isBefore(version, oldest.version)
    ? `${agent.title} ${version} is too old ${oldest.need}: that needs ${oldest.version} or later`
    : undefined;
}
