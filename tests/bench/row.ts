// What a file in rows/ exports, as `rows`.
import type { Scratch } from "../support/scratch.ts";

/** One command to measure. It runs in the scratch repository, with only PATH and HOME, and must exit 0. */
export interface Job {
  argv: string[];
  /** More variables, for a real CLI or for Deno. */
  env?: Record<string, string>;
  /** Throws unless this output shows that the work was done. */
  check?(stdout: string): void;
  /** Runs after each measurement, outside the clock. */
  reset?(): void;
}

/** A scratch world with every skill installed. */
export interface Bench {
  scratch: Scratch;
  /** The path of an installed skill's script. */
  script(skill: string, name: string): string;
  /** The command that runs floor.js as an installed script is run. */
  floor: string;
  node: string;
  /** The command that installed them. */
  delegate: string;
  /** What lasts as long as the row. */
  held: AsyncDisposableStack;
}

/** A row's job, the one that it is held against, and a figure of its own that is no time. */
export type Prepared = Job & { floor?: Job; remark?(): string };

/** One line of the table. */
export interface Row {
  name: string;
  /** Time in N, in N above the `floor` job or as a multiple of that job, and peak memory in MB. */
  budget: { n?: number; nOverFloor?: number; timesFloor?: number; mb?: number };
  /** How many times to measure; fewer for slow rows. */
  rounds?: number;
  /** Measured only with `--huge`. */
  huge?: boolean;
  /** Commits every skill to the repository, which is then no longer small. Otherwise they are in the home. */
  skillsInRepo?: boolean;
  prepare(bench: Bench): Prepared | Promise<Prepared>;
}

/** Commits everything, a second late: git reads a file again on every status while it is as new as the index. */
export function commitAll(scratch: Scratch): void {
  scratch.sh("sleep 1.1; git add .; git -c gc.auto=0 commit --allow-empty -qm files");
}

/** Writes `count` files below `top`, a hundred to a folder. */
export function fill({ scratch }: Bench, count: number, text: string, top = "src"): void {
  for (let at = 0; at < count; at++) {
    scratch.write(`${top}/${Math.floor(at / 100)}/${at}.txt`, `${text} ${at % 500}\n`);
  }
}
