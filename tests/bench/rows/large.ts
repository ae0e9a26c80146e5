// A repository of 50,000 files, with 30,000 more in node_modules.
import assert from "node:assert/strict";
import { join } from "node:path";
import { readText } from "../../support/scratch.ts";
import { type Bench, commitAll, fill, type Job, type Row } from "../row.ts";
import { withWorker } from "./commands.ts";

const TASKS = 50;
const ADD_FILE =
  'read -r name < /proc/sys/kernel/random/uuid; [ -e node_modules/0/0.txt ] && echo new > "$name.txt"';

function large(bench: Bench, script: string): string {
  fill(bench, 50_000, "committed");
  fill(bench, 30_000, "installed", "node_modules");
  bench.scratch.write(".gitignore", "node_modules/\n");
  commitAll(bench.scratch);
  return withWorker(bench, "claude", script);
}

function worktreeAdd({ scratch }: Bench): Job {
  return {
    argv: ["git", "worktree", "add", "-q", "--detach", "../linked"],
    reset: () => void scratch.sh("rm -rf ../linked; git worktree prune"),
  };
}

function batch(name: string, needs: (at: number) => string[]): Row {
  return {
    name: `large: a batch of ${TASKS} ${name}, over git worktree add`,
    // One copy, and a tenth of it for each task.
    budget: { timesFloor: 1 + TASKS / 10 },
    rounds: 3,
    prepare(bench) {
      const delegate = large(bench, ADD_FILE);
      const tasks = Array.from(
        { length: TASKS },
        (_, at) => ({ id: `t${at}`, brief: "Add a file.", needs: needs(at) }),
      );
      return {
        argv: [delegate, "batch", bench.scratch.write("../tasks.json", JSON.stringify({ tasks })), "--fresh"],
        check: (stdout) => assert.match(stdout, new RegExp(`^tasks: ${TASKS} completed`, "m")),
        floor: worktreeAdd(bench),
      };
    },
  };
}

export const rows: Row[] = [
  {
    name: "large: a run that edits one file, over git status",
    budget: { timesFloor: 2 },
    rounds: 11,
    prepare: (bench) => ({
      argv: [large(bench, "echo two >> a.txt"), "run", "x"],
      check: (stdout) => assert.match(stdout, /^completed[^]*^M a\.txt/m),
      floor: { argv: ["git", "status"] },
    }),
  },
  {
    name: "large: a --worktree run, over git worktree add",
    budget: { timesFloor: 0.5 },
    rounds: 5,
    prepare(bench) {
      const delegate = large(bench, ADD_FILE);
      return {
        argv: [delegate, "run", "x", "--worktree"],
        check: (stdout) => assert.match(stdout, /^completed[^]*^A /m),
        // That frees its copy for the next run.
        reset: () => void bench.scratch.sh(`${delegate} apply last`),
        floor: worktreeAdd(bench),
      };
    },
  },
  {
    name: "large: a best-of-4, over git worktree add",
    budget: { timesFloor: 1.4 },
    rounds: 3,
    prepare: (bench) => ({
      argv: [large(bench, ADD_FILE), "run", "x", "--best-of", "4", "--verify", "true"],
      check: (stdout) => assert.match(stdout, /^completed[^]*^\* /m),
      floor: worktreeAdd(bench),
    }),
  },
  {
    name: "large: the disk, with ten live batch tasks",
    budget: {},
    rounds: 1,
    prepare(bench) {
      const { scratch } = bench;
      const [gate, size] = ["gate", "size"].map((name) => join(scratch.tmp, name));
      const delegate = large(
        bench,
        `${ADD_FILE}; : > ${gate}.$name; until [ -e ${gate} ]; do sleep 0.1; done`,
      );
      const tasks = Array.from({ length: 10 }, (_, at) => ({ id: `t${at}`, brief: "Add a file." }));
      const file = scratch.write("../tasks.json", JSON.stringify({ tasks }));
      const checkout = parseInt(scratch.sh("du -sk --exclude .git --exclude node_modules ."));
      const copies = () => parseInt(readText(size)) / checkout;
      return {
        argv: [
          "sh",
          "-c",
          `${delegate} batch ${file} --fresh --jobs 10 &
          until [ $(ls ${gate}.* 2> /dev/null | wc -l) = 10 ] || ! kill -0 $!; do sleep 0.1; done
          du -sk ~/.local/state/delegate > ${size}; : > ${gate}; wait $!`,
        ],
        // One copy, with its index and our notes on it.
        check: () => assert.ok(copies() < 1.2, `${copies()} copies`),
        reset: () => void scratch.sh(`rm ${gate}*`),
        remark: () => `the store held ${copies().toFixed(2)} checkouts, without node_modules`,
      };
    },
  },
  batch("tasks", () => []),
  batch("in a chain", (at) => at ? [`t${at - 1}`] : []),
];
