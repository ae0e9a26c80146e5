// The commands that have no budget, each at its usual size and, where input can grow, at ten times that.
import assert from "node:assert/strict";
import { join } from "node:path";
import { finish } from "../../relay/world.ts";
import { DOORS } from "../../soak/doors.ts";
import type { Bench, Row } from "../row.ts";
import { withWorker } from "./commands.ts";

const ROUNDS = 11;
const edits = (files: number) => `i=0; while [ $((i += 1)) -le ${files} ]; do echo "$$ $i" > file$i; done`;

/** A row for a command, after one finished run that wrote `files` files. */
function afterRun(args: string, expected: RegExp, { files = 0, before = "", reset = "" } = {}): Row {
  return {
    name: `delegate ${args}${files ? `, ${files} files` : ""}`,
    budget: {},
    rounds: ROUNDS,
    prepare(bench: Bench) {
      const delegate = withWorker(bench, "claude", edits(files));
      const call = (words: string) => words && bench.scratch.sh(`${delegate} ${words}`);
      ["run x", before].forEach(call);
      return {
        argv: [delegate, ...args.split(" ")],
        check: (stdout) => assert.match(stdout, expected),
        reset: () => call(reset),
      };
    },
  };
}

function brief(kilobytes: number): Row {
  return {
    name: `delegate run, a brief of ${kilobytes} KB`,
    budget: {},
    rounds: ROUNDS,
    prepare(bench) {
      // The shell would read a long brief byte by byte.
      const delegate = withWorker(bench, "claude", "", "cat > /dev/null");
      const file = bench.scratch.write("../brief.md", "Rename the flag 旗.\n".repeat(kilobytes * 1000 / 21));
      return {
        argv: [delegate, "run", "--brief", file],
        check: (stdout) => assert.match(stdout, /^completed/),
      };
    },
  };
}

export const rows: Row[] = [
  ...[20, 200].map(brief),
  ...[10, 100].flatMap((files) => [
    afterRun("run x", /^M file1 /m, { files }),
    afterRun("diff last", /^\+\+\+ b\/file1$/m, { files }),
    afterRun("undo last", /^Undone/, { files, reset: "apply last" }),
    afterRun("apply last", /^Applied/, { files, before: "undo last", reset: "undo last" }),
    afterRun("verify last --verify true", /^check passed/m, { files }),
    afterRun("apply last --branch landed", /^Made the branch/, {
      files,
      reset: "--version; git branch -qD landed",
    }),
    {
      name: `delegate review, ${files} files`,
      budget: {},
      rounds: ROUNDS,
      prepare(bench: Bench) {
        bench.scratch.sh(edits(files));
        const answer = finish("claude", "", { structured_output: { summary: "Fine.", findings: [] } });
        const delegate = withWorker(bench, "claude", `${answer}; exit`, "cat > /dev/null");
        return { argv: [delegate, "review"], check: (stdout) => assert.match(stdout, /^no findings/m) };
      },
    },
  ]),
  afterRun("run x --best-of 4 --verify true", /^\* /m, { files: 1 }),
  afterRun("init --json", /"defaults"/),
  {
    name: "delegate mcp: its start, and one run",
    budget: {},
    rounds: ROUNDS,
    prepare(bench) {
      const delegate = withWorker(bench, "claude");
      const script = DOORS.mcp("bench", "claude").replace("delegate mcp", `${delegate} mcp`);
      return {
        argv: ["sh", "-ec", `SCRATCH=${bench.scratch.tmp}; ${script}; rm $SCRATCH/bench.fifo`],
        check: (stdout) => assert.match(stdout, /completed/),
      };
    },
  },
  afterRun("run x --verify true", /^check passed/m),
  afterRun("run x --detach", /^(running|completed)/, { reset: "wait last" }),
  afterRun("followup last x", /^completed/),
  afterRun("status last", /^completed/),
  afterRun("show last", /Renamed it/),
  afterRun("logs last", /completed/),
  afterRun("cancel last", /^completed/),
  afterRun("clean", /\d/, { reset: "run x" }),
  afterRun("usage", /^total +1 /m),
  afterRun("lanes", /^review/, { before: "lanes set review implementer=claude" }),
  afterRun("run x --lane review", /^completed/, { before: "lanes set review implementer=claude" }),
  afterRun("env", /on branch main/),
  afterRun("doctor --json", /"claude"/),
  afterRun("completions bash", /complete -o/),
  afterRun("--version", /^delegate \d/),
  {
    name: "delegate install --all",
    budget: {},
    rounds: 5,
    prepare({ scratch, delegate }) {
      const target = join(scratch.root, "target");
      const reset = () => scratch.sh(`rm -rf ${target}; git init -q ${target}`);
      reset();
      return {
        argv: [delegate, "install", "--all", "--dir", target],
        check: (stdout) => assert.match(stdout, /^Installed/),
        reset,
      };
    },
  },
];
