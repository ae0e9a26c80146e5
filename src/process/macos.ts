import { decode } from "../system/text.ts";
import { startGuard, sweepScript } from "./guard.ts";
import type { Platform } from "./types.ts";

const FIND_MARKED = `ps -axEww -o pid= -o command= | awk -v marker="$1" 'index($0, marker "=") { print $1 }'`;

function listProcesses(): [number, number][] {
  const { stdout } = new Deno.Command("/bin/ps", { args: ["-ax", "-o", "pid=,ppid=,ucomm="], clearEnv: true })
    .outputSync();
  // Each listing has a new `ps` in it, so a caller that repeats until nothing is new would never end.
  return Array.from(
    decode(stdout).matchAll(/^ *(\d+) +(\d+) +(?!ps *$)\S/gm),
    ([, pid, parent]) => [+pid, +parent],
  );
}

/** With no subreaper, a process that left its group is found by the marker in its environment. */
export const macos: Platform = {
  command: (path, args) => [path, ...args],

  contain: (marker, moveIfKilled) => ({
    ...startGuard(marker, FIND_MARKED, listProcesses, moveIfKilled),
    // Orphans go to launchd, which collects them.
    reap() {},
    async killStrays() {
      await new Deno.Command("/bin/sh", {
        args: ["-c", sweepScript(FIND_MARKED), "delegate-sweep", marker],
        clearEnv: true,
      })
        .output();
    },
  }),
};
