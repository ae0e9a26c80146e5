// The time from a worker's `done` to the main pane's program having read the notice.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shellWord } from "../../../src/system/text.ts";
import type { Row } from "../row.ts";

/** A row for one of the skill's scripts, on a private server whose pane runs a shell. */
function onPane(name: string, args: string[], expected: RegExp, tidy = ""): Row {
  return {
    name: `tmux: ${name}`,
    budget: {},
    rounds: 7,
    prepare({ scratch, script }) {
      const tmux = `tmux -S ${join(scratch.root, "tmux")}`;
      const janitor = `while [ -d ${scratch.root} ]; do sleep 0.2; done; kill $PPID`;
      scratch.sh(
        `${tmux} -f /dev/null new-session -d -x 200 -y 50 sh -c 'echo ready; exec sh' \\; new-window -d sh -c ${
          shellWord(janitor)
        }`,
      );
      return {
        argv: [
          "env",
          `TMUX=${join(scratch.root, "tmux")},0,0`,
          `TMPDIR=${scratch.tmp}`,
          script("tmux-ai", name),
          "%0",
          ...args,
        ],
        check: (stdout) => assert.match(stdout, expected),
        reset: () => tidy && scratch.sh(`${tmux} ${tidy}`),
      };
    },
  };
}

const scripts = [
  onPane("spawn.sh", [], /^%\d+\n/, "kill-pane -a -t %0"),
  onPane("send.sh", ["echo", "hello"], /^$/),
  onPane("wait-ready.sh", ["ready", "5", "1", "0"], /^$/),
  onPane("read.sh", [], /ready/),
];

export const rows: Row[] = [...scripts, {
  name: "tmux: from done to the notice",
  // 500 ms
  budget: { n: 19 },
  prepare({ scratch, script }) {
    const [socket, fifo] = ["tmux", "notices"].map((name) => join(scratch.root, name));
    const reader = `while read -r line; do echo "$line" > ${fifo}; done`;
    // The worker's pane ends the server once the scratch world has gone.
    const worker = `while [ -d ${scratch.root} ]; do sleep 0.2; done; kill $PPID`;
    const [, dir] = scratch.sh(`mkfifo ${fifo}
      tmux -S ${socket} -f /dev/null new-session -d -x 200 -y 200 sh -c ${shellWord(reader)}
      TMUX=${socket},0,0 ${script("tmux-ai", "spawn.sh")} %0 sh -c ${shellWord(worker)}`).split("\n");
    return {
      argv: ["timeout", "10", "sh", "-c", `: > ${dir}/done; read -r line < ${fifo}; echo "$line"`],
      check: (stdout) => assert.equal(stdout, `[AI_DONE] ${dir}\n`),
      reset: () => scratch.sh(`rm ${dir}/done; sleep 0.1`),
    };
  },
}];
