// What is found out before a worker is paid for.
import { type Failure, failure } from "../../agents/failures.ts";
import { packagedVersion, printedVersion, whyOutdated } from "../../agents/installed.ts";
import type { Agent, Settings } from "../../agents/types.ts";
import { NAMESPACES_FIX, namespaceTrial } from "../../confine/namespaces.ts";
import { oneLine } from "../../system/text.ts";
import { lastLines } from "./conclude.ts";
import { type Asker, probeVersion, type VersionAnswer } from "./probe.ts";

/** A CLI that is about to be given a task. */
export interface Candidate {
  agent: Agent;
  path: string;
  settings: Settings;
  ask: Asker;
  inPane?: boolean;
  /** Ask for its version even where that is not needed. */
  wantsVersion?: boolean;
}

/** What the checks found. With a `failure` the worker must not start. */
export interface Preflight {
  failure?: Failure;
  probe?: VersionAnswer;
  /** Why the worker must do without its sandbox. */
  sandboxFault?: string;
  warnings: string[];
}

async function checkVersion(
  { agent, path, settings, ask, inPane, wantsVersion }: Candidate,
): Promise<Pick<Preflight, "failure" | "probe">> {
  const packaged = packagedVersion(agent, path);
  const probe = wantsVersion || (agent.releases && !packaged)
    ? await probeVersion(agent, settings, path, ask)
    : undefined;
  if (probe?.failure && wantsVersion && agent.probeFirst) return { probe, failure: probe.failure };
  const reason = whyOutdated(agent, packaged ?? printedVersion(agent, probe?.stdout ?? ""), settings, inPane);
  return {
    probe,
    failure: reason ? failure("cli_outdated", `${reason}. Run \`${agent.install}\``) : undefined,
  };
}

/** Why the CLI's sandbox cannot start. A trial that gives no answer proves nothing. */
async function findSandboxFault(
  { agent: { sandbox }, path, settings, ask }: Candidate,
): Promise<string | undefined> {
  const trial = Deno.build.os === "linux" && sandbox?.isUsed(settings) && namespaceTrial();
  if (!trial) return undefined;
  let answer = await ask(trial.path, trial.args);
  if (answer.exit?.code && sandbox?.trial) answer = await ask(path, sandbox.trial);
  if (!answer.exit?.code) return undefined;
  return `${NAMESPACES_FIX} (${oneLine(lastLines(answer.stderr).at(-1) ?? answer.trouble!)})`;
}

/** Checks the CLI's release, its sandbox and who pays, all at once. */
export async function preflight(candidate: Candidate): Promise<Preflight> {
  const { agent, settings } = candidate;
  const [release, sandboxFault, key] = await Promise.all([
    checkVersion(candidate),
    findSandboxFault(candidate),
    agent.displacingKey?.(settings),
  ]);
  if (release.failure) return { ...release, warnings: [] };
  if (sandboxFault && !agent.sandbox!.isOptional?.(settings)) {
    const message = `${agent.title}'s sandbox cannot start here: ${sandboxFault}`;
    return { ...release, failure: failure("sandbox_unavailable", message), warnings: [] };
  }
  const warnings = key ? [`The API key from ${key} pays for this run, not your subscription.`] : [];
  return { ...release, sandboxFault, warnings };
}
