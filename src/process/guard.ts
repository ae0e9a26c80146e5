import { attempt } from "../system/errors.ts";
import { encode } from "../system/text.ts";
import type { Containment, Testament } from "./platform.ts";
import { type ProcessList, suspendTogether } from "./suspend.ts";

/** Shell code that kills, round after round, the processes whose ids `findMarked` prints for the marker `$1`. */
export function sweepScript(findMarked: string): string {
  return `PATH=/usr/bin:/bin:$PATH
for round in 1 2 3 4 5 6 7 8 9 10; do
  pids=$(${findMarked})
  [ -n "$pids" ] || break
  kill -s KILL $pids
done`;
}

/** The part of a containment that all Unix systems share. */
export interface Guard extends Omit<Containment, "reap" | "killStrays"> {
  /** Whether we started this process ourselves, and so will wait for it. */
  owns(pid: number): boolean;
}

/**
 * Starts a shell that outlives us. It reads the live process groups from a pipe, which closes without
 * warning only if we are killed. It then kills those groups, and whatever else carries the marker.
 */
export function startGuard(
  marker: string,
  findMarked: string,
  list: ProcessList,
  testament?: Testament,
): Guard {
  const script = `while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
[ -z "$2" ] || mv -f "$2" "$3"
${sweepScript(findMarked)}`;
  const shell = new Deno.Command("/bin/sh", {
    args: ["-c", script, "delegate-guard", marker, ...testament ? [testament.draft, testament.path] : []],
    cwd: "/",
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  const pipe = shell.stdin.getWriter();
  const groups = new Set<number>();
  const stopListening = suspendTogether(list, shell.pid);
  const tell = (): void => void pipe.write(encode(`${[...groups].join(" ")}\n`)).catch(() => {});
  return {
    detached: true,
    owns: (pid) => pid === shell.pid || groups.has(pid),
    adopt(pid) {
      groups.add(pid);
      tell();
    },
    forget(pid) {
      groups.delete(pid);
      tell();
    },
    signal: (pid, signal) => attempt(() => Deno.kill(-pid, signal)),
    [Symbol.dispose]() {
      stopListening();
      attempt(() => shell.kill("SIGKILL"));
    },
  };
}
