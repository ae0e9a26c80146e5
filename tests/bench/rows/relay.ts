// The relay's rows: start-up, long streams, and large repositories.
import assert from "node:assert/strict";
import { join } from "node:path";
import { encode } from "../../../src/system/text.ts";
import { BRIEF, CLIS, closing, opening, print } from "../../relay/world.ts";
import { type Bench, commitAll, fill, type Job, type Row } from "../row.ts";

const MB = 1_000_000;

/** Puts a worker on PATH that runs `script` between its first and last events, and starts nothing else. */
function standIn({ scratch }: Bench, cli: string, script = ""): void {
  const lines = [
    "#!/bin/sh",
    '[ "$1" = --version ] && { echo 1.0.0; exit; }',
    "while read -r line; do :; done",
    print(opening(cli)),
    script,
    print(...closing(cli, "Done.", { session_id: opening(cli).session_id })),
    cli === "codex" ? '[ "$3" != -o ] || echo Done. > "$4"' : "",
  ];
  scratch.write(`../bin/${cli}`, `${lines.join("\n")}\n`, 0o755);
}

function files({ scratch }: Bench) {
  const out = join(scratch.root, "out");
  const reset = () => scratch.sh(`rm -rf ${out} "$HOME"/.local/state/delegate/runs/*/*`);
  return { brief: scratch.write("../brief.md", BRIEF), out, reset };
}

function relay(bench: Bench, cli: string, flags: string[] = [], script = "relay"): Job {
  const { brief, out, reset } = files(bench);
  return {
    argv: [bench.script(`${cli}-delegate`, script), "--brief", brief, "--out-dir", out, ...flags],
    check: (stdout) => assert.match(stdout, /^relay: completed[^]*^touched files: \d[^]*^Done\.$/m),
    reset,
  };
}

function floor(bench: Bench, cli: string): Job {
  const { brief, out, reset } = files(bench);
  return { argv: [bench.floor, brief, out, cli], reset };
}

/** A tool's output, as each CLI reports it: the bulk of a real stream. */
function toolOutput(cli: string, text: string) {
  return cli === "claude"
    ? {
      type: "user",
      message: { role: "user", content: [{ type: "tool_result", content: text }] },
      session_id: opening(cli).session_id,
    }
    : { type: "item.completed", item: { type: "command_execution", aggregated_output: text, exit_code: 0 } };
}

/** What the model itself says, which a reader cannot pass over as easily. */
function speech(cli: string, text: string) {
  return cli === "claude"
    ? {
      type: "assistant",
      message: { role: "assistant", content: [{ type: "text", text }] },
      session_id: opening(cli).session_id,
    }
    : closing(cli, text)[0];
}

const CODE = 'if (a["b"]) { return c; }\n';
const SHAPES = {
  "many small events": (cli) => [toolOutput(cli, CODE.repeat(4)), speech(cli, CODE.repeat(4))],
  "few huge events": (cli) => [toolOutput(cli, CODE.repeat(340_000))],
  "non-ASCII": (
    cli,
  ) => [toolOutput(cli, "変更を確認 é 🙂\n".repeat(150)), speech(cli, "確認しました。".repeat(20))],
};

/** A worker that prints `events` over and over, to about `size` bytes. */
function streaming(bench: Bench, cli: string, events: unknown[], size: number): void {
  const lines = events.map((event) => `${JSON.stringify(event)}\n`).join("");
  const fileSize = Math.min(size, 50 * MB);
  const file = bench.scratch.write("../stream", lines.repeat(Math.round(fileSize / encode(lines).length)));
  standIn(bench, cli, `cat ${Array(size / fileSize).fill(file).join(" ")}`);
}

export const rows: Row[] = [
  {
    name: "floor of a run",
    budget: {},
    prepare(bench) {
      standIn(bench, "claude");
      return floor(bench, "claude");
    },
  },
  ...CLIS.map((cli): Row => ({
    name: `relay, ${cli}`,
    budget: { n: 2.5 },
    prepare(bench) {
      standIn(bench, cli);
      return relay(bench, cli);
    },
  })),
  {
    name: "relay, claude, all skills in the repository",
    budget: {},
    skillsInRepo: true,
    prepare(bench) {
      standIn(bench, "claude");
      return relay(bench, "claude");
    },
  },
  {
    name: "relay, claude, one file edited",
    budget: {},
    prepare(bench) {
      standIn(bench, "claude", "echo two >> a.txt");
      const job = relay(bench, "claude");
      return {
        ...job,
        check: (stdout) => assert.match(stdout, /^relay: completed[^]*a\.txt/m),
        reset() {
          job.reset!();
          bench.scratch.write("a.txt", "one\n");
        },
      };
    },
  },
  {
    name: "node relay.mjs",
    budget: {},
    prepare(bench) {
      standIn(bench, "claude");
      const job = relay(bench, "claude", [], "relay.mjs");
      return { ...job, argv: [bench.node, ...job.argv] };
    },
  },
  {
    name: "floor of a 200 MB stream",
    budget: {},
    rounds: 5,
    prepare(bench) {
      streaming(bench, "claude", SHAPES["many small events"]("claude"), 200 * MB);
      return floor(bench, "claude");
    },
  },
  ...CLIS.flatMap((cli): Row[] => [
    ...Object.entries(SHAPES).flatMap(([shape, events]) =>
      [false, true].map((huge): Row => ({
        name: `relay, ${cli}, ${huge ? "2 GB" : "200 MB"}, ${shape}`,
        budget: huge ? { mb: 65 } : { n: 25, mb: 65 },
        rounds: huge ? 1 : 5,
        huge,
        prepare(bench) {
          streaming(bench, cli, events(cli), (huge ? 2000 : 200) * MB);
          return relay(bench, cli);
        },
      }))
    ),
    {
      name: `relay, ${cli}, one 50 MB line`,
      budget: { n: 20, mb: 200 },
      rounds: 5,
      prepare(bench) {
        streaming(bench, cli, [speech(cli, "x".repeat(50 * MB))], 50 * MB);
        return relay(bench, cli);
      },
    },
  ]),
  {
    name: "relay, cursor, 200 MB, many small events",
    budget: { n: 25, mb: 65 },
    rounds: 3,
    prepare(bench) {
      streaming(bench, "claude", SHAPES["many small events"]("claude"), 200 * MB);
      bench.scratch.sh("mv ../bin/claude ../bin/cursor-agent");
      return relay(bench, "cursor");
    },
  },
  {
    name: "relay, read-only, 5,000 dirty files",
    budget: {},
    rounds: 11,
    prepare(bench) {
      fill(bench, 2500, "committed");
      commitAll(bench.scratch);
      fill(bench, 5000, "edited or new");
      standIn(bench, "claude");
      return relay(bench, "claude", ["--read-only"]);
    },
  },
  {
    name: "relay, 100,000 files",
    budget: {},
    rounds: 11,
    prepare(bench) {
      fill(bench, 100_000, "committed");
      commitAll(bench.scratch);
      standIn(bench, "claude");
      return { ...relay(bench, "claude"), floor: floor(bench, "claude") };
    },
  },
];
