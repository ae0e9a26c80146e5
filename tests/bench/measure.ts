// The method: medians of wall time, in units of an interleaved `node empty.mjs`, and peak memory.
import { join } from "node:path";
import { decode } from "../../src/system/text.ts";
import { readText, type Scratch } from "../support/scratch.ts";
import type { Job } from "./row.ts";

// Bash holds the clock: forking this large process would add the same cost to both sides of each ratio.
const CLOCK = 'began=$EPOCHREALTIME; "${@:2}" || exit; echo "$began $EPOCHREALTIME" > "$1"';

/** Runs a job under `meter`, which takes a file for its figures and then the command. */
async function metered(scratch: Scratch, job: Job, [program, ...meter]: string[]): Promise<number[]> {
  const figures = join(scratch.root, "figures");
  const { success, stdout, stderr } = await new Deno.Command(program, {
    args: [...meter, figures, ...job.argv],
    cwd: scratch.repo,
    env: { PATH: scratch.env.PATH, HOME: scratch.home, ...job.env },
    clearEnv: true,
  }).output();
  if (!success) throw new Error(`${job.argv.join(" ")} failed:\n${decode(stdout)}${decode(stderr)}`);
  job.check?.(decode(stdout));
  job.reset?.();
  return readText(figures).split(" ").map(Number);
}

/** The peak resident memory, in MB, of the job's largest process. */
export async function peakMemory(scratch: Scratch, job: Job): Promise<number> {
  return (await metered(scratch, job, ["/usr/bin/time", "-f", "%M", "-o"]))[0] / 1024;
}

async function milliseconds(scratch: Scratch, job: Job): Promise<number> {
  const [began, ended] = await metered(scratch, job, ["bash", "-c", CLOCK, "clock"]);
  if (!(ended > began)) throw new Error("the benchmarks need bash 5 or later");
  return (ended - began) * 1000;
}

function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Each job's median time in ms. The jobs take turns, after one round that only warms the caches. */
export async function medianTimes(scratch: Scratch, jobs: Job[], rounds: number): Promise<number[]> {
  const times: number[][] = jobs.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [at, job] of jobs.entries()) times[at].push(await milliseconds(scratch, job));
  }
  return times.map(([_warming, ...own]) => median(own));
}
