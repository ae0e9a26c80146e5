// Where a CLI is, and whether its release can serve.
import { findProgram, homeDir, readJson } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import type { Agent, Settings } from "./types.ts";

/** The CLI's program: on PATH, or else where its installer puts it. */
export function findCli({ binary, installDirs = [] }: Agent): string | undefined {
  const home = homeDir();
  const installed = home ? [...installDirs, ".local/bin"].map((dir) => join(home, dir, binary)) : [];
  return [binary, ...installed].values().map(findProgram).find(Boolean);
}

/** The version of a CLI that npm installed, which is known without starting it. */
export function packagedVersion({ releases }: Agent, path: string): string | undefined {
  const manifest = readJson(join(dirname(Deno.realPathSync(path)), "..", "package.json"));
  return releases && manifest?.name === releases.npm ? manifest.version : undefined;
}

/** The version in what the CLI printed, if that looks as its releases print it. */
export function printedVersion({ releases }: Agent, printed: string): string | undefined {
  return releases?.version.exec(printed)?.[1];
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
  const [has, needs] = [version, oldest.version].map((text) => text.split(".").map((part) => parseInt(part)));
  const lead = needs.map((part, at) => has[at] - part).find(Boolean) ?? 0;
  return lead < 0
    ? `${agent.title} ${version} is too old ${oldest.need}: that needs ${oldest.version} or later`
    : undefined;
}
