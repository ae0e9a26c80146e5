// The time from a worker's `done` to the main pane's program having read the notice.
import assert from "node:assert/strict";
import { join } from "node:path";
import { shellWord } from "../../../src/system/text.ts";
import type { Row } from "../row.ts";

export const rows: Row[] = [{
  name: "tmux: from done to the notice",
  // 100 ms
  budget: { n: 3.8 },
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
