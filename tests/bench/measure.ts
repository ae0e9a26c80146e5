// The method: medians of wall time, in units of an interleaved `node empty.mjs`, and peak memory.
import { join } from "node:path";
import { decode } from "../../src/system/text.ts";
import { readText, type Scratch } from "../support/scratch.ts";
import type { Job } from "./row.ts";

// Bash holds the clock: forking this large process would add the same cost to both sides of each ratio.
const CLOCK = 'began=$EPOCHREALTIME; "${@:2}" || exit; echo "$began $EPOCHREALTIME" > "$1"';

/** Runs a job under `meter`, which takes a file for its figures and then the command. */
function metered(scratch: Scratch, job: Job, [program, ...meter]: string[]): number[] {
  const figures = join(scratch.root, "figures");
  const { success, stdout, stderr } = new Deno.Command(program, {
    args: [...meter, figures, ...job.argv],
    cwd: scratch.repo,
    env: { PATH: scratch.env.PATH, HOME: scratch.home },
    clearEnv: true,
  }).outputSync();
  if (!success) throw new Error(`${job.argv.join(" ")} failed:\n${decode(stdout)}${decode(stderr)}`);
  job.check?.(decode(stdout));
  job.reset?.();
  return readText(figures).split(" ").map(Number);
}

/** The peak resident memory, in MB, of the job's largest process. */
export function peakMemory(scratch: Scratch, job: Job): number {
  return metered(scratch, job, ["/usr/bin/time", "-f", "%M", "-o"])[0] / 1024;
}

function milliseconds(scratch: Scratch, job: Job): number {
  const [began, ended] = metered(scratch, job, ["bash", "-c", CLOCK, "clock"]);
  if (!(ended > began)) throw new Error("the benchmarks need bash 5 or later");
  return (ended - began) * 1000;
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Each job's median time in ms. The jobs take turns, after one round that only warms the caches. */
export function medianTimes(scratch: Scratch, jobs: Job[], rounds: number): number[] {
  const [, ...times] = Array.from(
    { length: rounds + 1 },
    () => jobs.map((job) => milliseconds(scratch, job)),
  );
  return jobs.map((_, at) => median(times.map((round) => round[at])));
}
