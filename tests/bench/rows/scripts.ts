// The rows of the delegate-* scripts: start-up, a long stream, and a crowded work dir.
import assert from "node:assert/strict";
import { join } from "node:path";
import { callOf, MODELS, REPORT, REQUEST } from "../../protocol/world.ts";
import { CLIS, closing, opening, print } from "../../relay/world.ts";
import type { Bench, Job, Row } from "../row.ts";

const RESPONSE = JSON.stringify({ status: "completed", index: "# 0. Summary", sections: [REPORT] });

/** `bash script.sh args < request`. The shell that redirects is the one that reads the script. */
function call(
  bench: Bench,
  name: string,
  args: string[],
  expected: RegExp,
  work = "work",
  text = REQUEST,
): Job {
  const { scratch } = bench;
  const request = scratch.write("../request.md", text);
  const shell = `export DELEGATE_WORK_DIR=${join(scratch.root, work)}; . "$0" "$@" < ${request}`;
  return {
    argv: ["bash", "-c", shell, bench.script("delegate-chore", `${name}.sh`), ...args],
    check: (stdout) => assert.match(stdout, expected),
    reset: () => scratch.sh(`rm -rf ../${work}/delegate_chore_2* "$HOME"/.local/state/delegate/runs/*/*`),
  };
}

/** `run.sh` on a worker that runs `script` between its first and last events, and starts nothing else. */
function run(bench: Bench, cli: string, script = "", work?: string): Job {
  const report = { status: "completed", report_markdown: REPORT };
  const lines = [
    "#!/bin/sh",
    '[ "$1" = --version ] && { echo 1.0.0; exit; }',
    "while read -r line; do :; done",
    print(opening(cli)),
    script,
    print(...closing(cli, JSON.stringify(report), { structured_output: report })),
  ];
  bench.scratch.write(`../bin/${cli}`, `${lines.join("\n")}\n`, 0o755);
  return call(bench, "run", callOf({ model: MODELS[cli] }), /status: completed.*Renamed it/, work);
}

/** Fills a work dir with finished runs of the same type. */
function crowd({ scratch }: Bench, work: string, count: number): void {
  const observe = JSON.stringify({ run: { task_type: "chore" }, state: { phase: "ended" } });
  for (let at = 0; at < count; at++) {
    const base = `../${work}/delegate_chore_19990101_000000_${String(at).padStart(5, "0")}`;
    for (const end of ["_req.json", "_req.md", "_res.json", "_res.md", "_observe.json", "/brief.txt"]) {
      scratch.write(base + end, observe);
    }
  }
}

export const rows: Row[] = [
  {
    name: "read-json.sh",
    budget: { n: 0.85 },
    prepare: (bench) =>
      call(bench, "read-json", [".status", bench.scratch.write("../res.json", RESPONSE)], /^completed$/m),
  },
  {
    name: "read-response.sh",
    budget: { n: 0.85 },
    prepare: (bench) =>
      call(bench, "read-response", [bench.scratch.write("../res.json", RESPONSE), "auto"], /Renamed it/),
  },
  {
    name: "prepare.sh",
    budget: { n: 0.95 },
    prepare: (bench) => call(bench, "prepare", callOf({}), /request_file/),
  },
  ...CLIS.map((cli): Row => ({
    name: `run.sh, ${cli}`,
    budget: { n: 2.6 },
    prepare: (bench) => run(bench, cli),
  })),
  {
    name: "run.sh, claude, all skills in the repository",
    budget: {},
    skillsInRepo: true,
    prepare: (bench) => run(bench, "claude"),
  },
  ...[10, 100].flatMap((kilobytes): Row[] => {
    const sections = Array.from(
      { length: kilobytes * 4 },
      (_, at) => `# Part *${at}*\n${"Some text 文. ".repeat(16)}`,
    );
    const file = ({ scratch }: Bench) =>
      scratch.write("../res.json", JSON.stringify({ status: "completed", index: "", sections }));
    const rows: [string, Row["prepare"]][] = [
      ["read-json.sh", (bench) => call(bench, "read-json", [".status", file(bench)], /^completed$/m)],
      ["read-response.sh", (bench) => call(bench, "read-response", [file(bench), "all"], /Some text/)],
      [
        "prepare.sh",
        (bench) => call(bench, "prepare", callOf({}), /request_file/, "work", sections.join("\n")),
      ],
    ];
    return rows.map(([name, prepare]) => ({
      name: `${name}, ${kilobytes} KB`,
      budget: {},
      rounds: 11,
      prepare,
    }));
  }),
  {
    name: "run.sh, 3,000 old runs",
    // A tenth of a run's own budget.
    budget: { nOverFloor: 0.26 },
    prepare(bench) {
      crowd(bench, "crowded", 3000);
      return { ...run(bench, "claude", "", "crowded"), floor: run(bench, "claude") };
    },
  },
  {
    name: "run.sh, 200 MB stream",
    budget: { n: 25, mb: 65 },
    rounds: 5,
    prepare(bench) {
      const content = [{ type: "tool_result", content: 'if (a["b"]) { return c; }\n'.repeat(30) }];
      const line = `${JSON.stringify({ type: "user", message: { content } })}\n`;
      const file = bench.scratch.write("../stream", line.repeat(Math.round(50_000_000 / line.length)));
      return run(bench, "claude", `cat ${Array(4).fill(file).join(" ")}`);
    },
  },
];
