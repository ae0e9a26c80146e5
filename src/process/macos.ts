import { groupsBelow, listProcesses } from "./descendants.ts";
import { startGuard, sweepScript } from "./guard.ts";
import type { Platform } from "./types.ts";

/** `ps -E` does not show the environment of Apple's own programs, such as `sh` and `sleep`. */
const FIND_MARKED = `ps -axEww -o pid= -o command= | awk -v marker="$1" 'index($0, marker "=") { print $1 }'`;
const LIST_MS = 1000;

/** A process that left its group is found by its ancestry, or else by the marker in its environment. */
export const macos: Platform = {
  command: (path, args) => [path, ...args],

  contain(marker, moveIfKilled) {
    const guard = startGuard(
      marker,
      FIND_MARKED,
      () => listProcesses().map(({ pid, parent }) => [pid, parent]),
      moveIfKilled,
    );
    const children = new Set<number>();
    let strays = new Set<number>();
    let listedAt = Date.now();
    const track = (): void => {
      listedAt = Date.now();
      const found = groupsBelow(children.union(strays), listProcesses()).difference(children);
      // The guard kills these too, should we be killed.
      for (const group of found.difference(strays)) guard.adopt(group);
      for (const group of strays.difference(found)) guard.forget(group);
      strays = found;
    };
    return {
      ...guard,
      adopt: (pid) => (children.add(pid), guard.adopt(pid)),
      forget: (pid) => (children.delete(pid), guard.forget(pid)),
      signal(pid, signal): void {
        if (signal === "SIGTERM") track();
        guard.signal(pid, signal);
      },
      // Orphans go to launchd, which collects them.
      reap: () => void (Date.now() - listedAt >= LIST_MS && track()),
      async killStrays(): Promise<void> {
        if (strays.size) track();
        for (const group of strays) guard.signal(group, "SIGKILL");
        const args = ["-c", sweepScript(FIND_MARKED), "delegate-sweep", marker];
        await new Deno.Command("/bin/sh", { args, clearEnv: true }).output();
      },
    };
  },
};
