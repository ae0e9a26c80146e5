// What is found out before a worker is paid for.
import { type Failure, failure } from "../../agents/failures.ts";
import { locateCli, packagedVersion, printedVersion, whyOutdated } from "../../agents/installed.ts";
import type { Agent, Program, Settings } from "../../agents/types.ts";
import { sandboxTrial } from "../../confine/trial.ts";
import { lastLines, oneLine } from "../../system/text.ts";
import type { Attachments } from "../types.ts";
import { type Asker, probeVersion, type VersionAnswer } from "./probe.ts";

/** A CLI that is about to be given a task. */
export interface Candidate extends Pick<Attachments, "versionProbe"> {
  agent: Agent;
  settings: Settings;
  ask: Asker;
  inPane?: boolean;
}

/** What the checks found. With a `failure` the worker must not start; without one there is a `program`. */
export interface Preflight {
  program?: Program;
  failure?: Failure;
  probe?: VersionAnswer;
  /** Its version, where that can be told. */
  release?: string;
  /** Why the worker must do without its sandbox. */
  sandboxFault?: string;
}

async function checkVersion(
  { agent, settings, ask, inPane, versionProbe }: Candidate,
  program: Program,
): Promise<Pick<Preflight, "failure" | "probe" | "release">> {
  const packaged = packagedVersion(agent, program.path);
  const probe = versionProbe || agent.unpacksItself || (agent.releases && !packaged)
    ? await probeVersion(agent, program, ask)
    : undefined;
  if (probe?.failure && versionProbe === "required") return { probe, failure: probe.failure };
  const release = packaged ?? printedVersion(agent, probe?.stdout ?? "");
  const reason = whyOutdated(agent, release, settings, inPane);
  return {
    probe,
    release,
    failure: reason ? failure("cli_outdated", `${reason}. Run \`${agent.install}\``) : undefined,
  };
}

/** Why the CLI's sandbox cannot start. A trial that gives no answer proves nothing. */
async function findSandboxFault(
  { agent: { sandbox }, settings, ask }: Candidate,
  program: Program,
): Promise<string | undefined> {
  const trial = sandbox?.isUsed(settings) && sandboxTrial(settings.env);
  if (!trial) return undefined;
  let answer = await ask({ path: trial.path }, trial.args);
  if (answer.exit?.code && sandbox?.trial) answer = await ask(program, sandbox.trial);
  if (!answer.exit?.code) return undefined;
  return `${trial.fix} (${oneLine(lastLines(answer.stderr).at(-1) ?? answer.error!)})`;
}

/** Finds the CLI, and checks its release and its sandbox. */
export async function preflight(candidate: Candidate): Promise<Preflight> {
  const { agent, settings, ask } = candidate;
  const program = await locateCli(agent, settings, async (...question) => {
    const { stdout, error } = await ask(...question);
    return error ? undefined : stdout;
  });
  if (!program) {
    const message =
      `${agent.binary} was not found on PATH: run \`${agent.install}\`, then \`${agent.login}\``;
    return { failure: failure("cli_missing", message) };
  }
  const [release, sandboxFault] = await Promise.all([
    checkVersion(candidate, program),
    findSandboxFault(candidate, program),
  ]);
  if (release.failure) return { program, ...release };
  if (!sandboxFault || agent.sandbox!.isOptional?.(settings)) return { program, ...release, sandboxFault };
  const message = `${agent.title}'s sandbox cannot start here: ${sandboxFault}`;
  return { program, ...release, failure: failure("sandbox_unavailable", message) };
}
