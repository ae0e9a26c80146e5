// Tells the caller which flags would have allowed what was denied.
import type { Reader } from "../../agents/events.ts";
import { flagsForDenials, flagToRead } from "../../confine/denials.ts";
import { secretNames } from "../../confine/secret_names.ts";
import type { Check } from "../../store/record.ts";
import type { Run, WorkerRun } from "../run.ts";

/** How much of the end of a turn's output is searched. */
const OUTPUT_BYTES = 1024 ** 2;
const MAX_FLAGS = 8;

function warn({ job, outcome: { record } }: Run, whom: string, flags: string[]): void {
  const offered = [...new Set(flags)].filter((flag) =>
    job.access !== "read" || flag.startsWith("--allow-read")
  );
  if (!offered.length) return;
  record.warnings.push(
    `The sandbox denied ${whom} what this would allow: ${offered.slice(0, MAX_FLAGS).join(" ")}`,
  );
}

/** For the turn whose output began at `start` in the log. */
export function noteWorkerDenials(run: WorkerRun, reader: Reader, start: number): void {
  const { job, stage, outcome: { record, transcript } } = run;
  const policy = record.enforcedBy && stage?.policy;
  if (!policy) return;
  const output = `${run.stdout.tail(OUTPUT_BYTES, start)}\n${reader.toolOutput?.() ?? ""}`;
  warn(run, "the worker", [
    // Our own proxy names the hosts that it refused.
    ...flagsForDenials(output, policy, job.cwd).filter((flag) =>
      job.agent.rendersPolicy || !flag.startsWith("--allow-net")
    ),
    ...transcript.deniedPaths.flatMap((path) => flagToRead(path, policy)),
  ]);
}

/** For checks that failed. They had every variable, but the worker wrote its code without the secret ones. */
export function noteCheckDenials(run: Run, failed: Check[]): void {
  const { job, stage, sandbox, outcome: { record, dispatched } } = run;
  if (!stage?.policy) return;
  const output = failed.map((check) => check.output).join("\n");
  if (sandbox) warn(run, "a check", flagsForDenials(output, stage.policy, job.cwd));
  const words = new Set(output.match(/\w+/g));
  const names = dispatched ? secretNames(job.context.env, job.keepEnv).filter((name) => words.has(name)) : [];
  if (!names.length) return;
  record.warnings.push(
    `A failed check mentions what was withheld from the worker: ${
      names.map((name) => `--keep-env ${name}`).join(" ")
    }`,
  );
}
