// The rows of the delegate command: a run, a crowded store, and the time until a waiter knows.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { REPORT } from "../../protocol/world.ts";
import { CLIS, closing, opening, print } from "../../relay/world.ts";
import { readJson } from "../../support/scratch.ts";
import type { Bench, Row } from "../row.ts";

/** Puts a worker on PATH that runs `script` and starts nothing else. Returns the skill's `delegate`. */
export function withWorker(
  { scratch, script: scriptOf }: Bench,
  cli: string,
  script = "",
  read = "while read -r line; do :; done",
): string {
  const report = { status: "completed", report_markdown: REPORT };
  const lines = [
    "#!/bin/sh",
    '[ "$1" = --version ] && { echo 1.0.0; exit; }',
    read,
    print(opening(cli)),
    script,
    print(...closing(cli, JSON.stringify(report), { structured_output: report })),
  ];
  scratch.write(`../bin/${cli}`, `${lines.join("\n")}\n`, 0o755);
  return scriptOf("delegate", "delegate");
}

export const rows: Row[] = [
  ...CLIS.map((cli): Row => ({
    name: `delegate run, ${cli}`,
    budget: {},
    prepare: (bench) => ({
      argv: [withWorker(bench, cli), "run", "Rename the flag."],
      check: (stdout) => assert.match(stdout, /^completed.*Renamed it/s),
    }),
  })),
  {
    name: "delegate run, claude, all skills in the repository",
    budget: {},
    skillsInRepo: true,
    prepare: (bench) => ({
      argv: [withWorker(bench, "claude"), "run", "x"],
      check: (stdout) => assert.match(stdout, /^completed/),
    }),
  },
  {
    name: "delegate status, 10,000 runs",
    budget: { n: 4 },
    prepare(bench) {
      const delegate = withWorker(bench, "claude");
      const { dir } = JSON.parse(bench.scratch.sh(`${delegate} run x --json`));
      const record = readJson(join(dir, "run.json"));
      for (let at = 1; at < 10_000; at++) {
        const id = String(at).padStart(14, "0");
        Deno.mkdirSync(join(dirname(dir), id));
        Deno.writeTextFileSync(join(dirname(dir), id, "run.json"), JSON.stringify({ ...record, id }));
      }
      return {
        argv: [delegate, "status"],
        check: (stdout) => assert.equal(stdout.match(/ completed /g)?.length, 20),
      };
    },
  },
  {
    // From the worker's last step, so the supervisor's own closing work is counted too.
    name: "delegate wait: from the worker's end",
    // 100 ms
    budget: { n: 3.8 },
    rounds: 11,
    prepare(bench) {
      const { scratch } = bench;
      const [gate, answer] = ["gate", "answer"].map((name) => join(scratch.root, name));
      const delegate = withWorker(bench, "claude", `read -r line < ${gate}`);
      scratch.sh(`mkfifo ${gate} ${answer}`);
      // The last of these is never released: the timeouts end it.
      const reset = () =>
        scratch.sh(`${delegate} run x --detach --timeout 5s
          timeout 6 sh -c 'said=$(${delegate} wait last); echo "$said" > ${answer}' > /dev/null 2>&1 &
          sleep 0.5`);
      reset();
      return {
        argv: ["timeout", "10", "sh", "-c", `echo > ${gate}; read -r line < ${answer}; echo "$line"`],
        check: (stdout) => assert.match(stdout, /^completed/),
        reset,
      };
    },
  },
];
