import type { Failure } from "../../agents/failures.ts";
import { wantsEnclosure } from "../../agents/support.ts";
import type { Program } from "../../agents/types.ts";
import { ask } from "../../process/ask.ts";
import type { ProcessSpec } from "../../process/supervise.ts";
import type { Env } from "../../system/context.ts";
import { lastLines } from "../../system/text.ts";
import type { WorkerRun } from "../run.ts";
import { environmentFor } from "./environment.ts";
import { preflight } from "./preflight.ts";
import { type Asker, PROBE_MS } from "./probe.ts";

/** How a run starts a program with these arguments and variables. */
export function specFor(
  run: WorkerRun,
  program: Program,
  args: string[],
  env?: Env,
): Pick<ProcessSpec, "path" | "args" | "cwd" | "env"> {
  return {
    path: program.path,
    args: [...program.args ?? [], ...args],
    cwd: program.startsOutside ? run.outcome.dir : run.job.cwd,
    env: environmentFor(run, { ...program.env, ...env }),
  };
}

/** Lets the agent settle with its CLI what the job left open. */
async function settle(run: WorkerRun, program: Program, asker: Asker): Promise<Failure | undefined> {
  const { job, outcome } = run;
  const settled = await job.agent.prepare?.(job, async (args, limitMs) => {
    const { stdout, error } = await asker(program, args, limitMs);
    return error ? undefined : stdout;
  }) ?? {};
  if ("kind" in settled) return settled;
  if (settled.model && settled.model !== job.model) {
    outcome.record.warnings.push(`${job.agent.title} does not offer ${job.model}, so ${settled.model} ran.`);
  }
  run.job = { ...job, ...settled };
  outcome.newSession = settled.newSession;
}

/** Makes the job's CLI ready for a turn. Gives its program, or why it cannot take the turn. */
export async function prepareCli(run: WorkerRun): Promise<Program | Failure> {
  const { job, outcome } = run;
  const { agent, versionProbe, timeoutMs = PROBE_MS } = job;
  const asker: Asker = (program, args, limitMs = Math.min(PROBE_MS, timeoutMs)) =>
    ask(run.containment, specFor(run, program, args), limitMs, [run.signal]);
  const { program, failure, probe, sandboxFault, release } = await preflight({
    agent,
    settings: job,
    ask: asker,
    versionProbe,
  });
  if (failure && failure === probe?.failure) {
    outcome.record.exit = probe.exit ?? null;
    outcome.stderrTail = lastLines(probe.stderr);
  } else if (program) outcome.version = probe?.version ?? "unknown";
  run.job = { ...job, sandboxFault, release, isEnclosed: false, shellFix: undefined };
  run.enclosure = undefined;
  const unenclosed = !failure && wantsEnclosure(agent, job)
    ? await (await import("./enclosure.ts")).planEnclosure(run, asker)
    : undefined;
  return failure ?? unenclosed ?? await settle(run, program!, asker) ?? program!;
}
