// Batches of instant tasks: against as many worktree runs, and against smaller batches.
import assert from "node:assert/strict";
import { REPORT } from "../../protocol/world.ts";
import { closing, opening, print } from "../../relay/world.ts";
import type { Bench, Job, Row } from "../row.ts";

/** A job that runs `delegate ARGS` some times over, each task or run adding one file, in a store that starts empty. */
function repeated({ scratch, script }: Bench, times: number, args: string, pattern: RegExp): Job {
  const report = { status: "completed", report_markdown: REPORT };
  const worker = [
    "#!/bin/sh",
    '[ "$1" != --version ] || exec echo 1.0.0',
    "while read -r line; do :; done",
    print(opening("claude")),
    'read -r name < /proc/sys/kernel/random/uuid; echo new > "$name.txt"',
    print(...closing("claude", "", { structured_output: report })),
  ];
  scratch.write("../bin/claude", `${worker.join("\n")}\n`, 0o755);
  return {
    argv: ["sh", "-ec", `for _ in $(seq ${times}); do ${script("delegate", "delegate")} ${args}; done`],
    check: (stdout) => assert.equal(stdout.match(pattern)?.length, times),
    reset: () => void scratch.sh("rm -rf ~/.local/state/delegate/runs ~/.local/state/delegate/worktrees"),
  };
}

function batches(bench: Bench, times: number, size: number, flags = ""): Job {
  const tasks = Array.from({ length: size }, (_, at) => ({ id: `t${at}`, brief: "Add a file." }));
  const file = bench.scratch.write(`../${size}.json`, JSON.stringify({ tasks }));
  const done = new RegExp(`^tasks: ${size} completed$[^]*?^… and ${size - 30} more files`, "gm");
  return repeated(bench, times, `batch ${file} --fresh ${flags}`, done);
}

function runs(bench: Bench, times: number): Job {
  return repeated(bench, times, "run x --worktree", /^A [\w-]+\.txt/gm);
}

export const rows: Row[] = [
  { name: "batch: one delegate run --worktree", budget: {}, rounds: 11, prepare: (bench) => runs(bench, 1) },
  {
    name: "batch: 50 tasks, over 50 worktree runs",
    budget: { nOverFloor: 0 },
    rounds: 3,
    prepare: (bench) => ({ ...batches(bench, 1, 50), floor: runs(bench, 50) }),
  },
  {
    name: "batch: 50 tasks, --jobs 1",
    budget: {},
    rounds: 3,
    prepare: (bench) => batches(bench, 1, 50, "--jobs 1"),
  },
  {
    name: "batch: 200 tasks, over four batches of 50",
    // A quarter of N a task, for noise.
    budget: { nOverFloor: 50 },
    rounds: 1,
    prepare: (bench) => ({ ...batches(bench, 1, 200), floor: batches(bench, 4, 50) }),
  },
];
