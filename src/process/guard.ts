import { bestEffort, catching } from "../system/errors.ts";
import { encode } from "../system/text.ts";
import { inputPipe } from "./input_pipe.ts";
import { type ProcessList, suspendTogether } from "./suspend.ts";
import type { Containment, FileMove } from "./types.ts";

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
  moveIfKilled?: FileMove,
): Guard {
  const script = `last= groups=
while read -r line; do case $line in !*) last=\${line#?};; *) groups=$line;; esac; done
for group in $groups; do kill -s KILL -- "-$group"; done
[ -z "$2" ] || mv -f "$2" "$3"
${sweepScript(findMarked)}
eval "$(printf "$last")"`;
  // The guard belongs to this process and not to a call, so it inherits the process's own environment.
  const shell = new Deno.Command("/bin/sh", {
    args: [
      "-c",
      script,
      "delegate-guard",
      marker,
      ...moveIfKilled ? [moveIfKilled.from, moveIfKilled.to] : [],
    ],
    cwd: "/",
    detached: true,
    stdin: "piped",
    stdout: "null",
    stderr: "null",
  }).spawn();
  const pipe = inputPipe(shell);
  const groups = new Set<number>();
  const stopListening = suspendTogether(list, shell.pid);
  const tell = (): void => void pipe.write(encode(`${[...groups].join(" ")}\n`));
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
    ifKilled(script) {
      // In octal, any script is one line.
      const escapes = Array.from(encode(script), (byte) => `\\${byte.toString(8).padStart(3, "0")}`);
      pipe.write(encode(`!${escapes.join("")}\n`));
    },
    signal: (pid, signal) => bestEffort(() => Deno.kill(-pid, signal)),
    [Symbol.dispose]() {
      stopListening();
      // Deno throws a TypeError for a child that has ended.
      const dismiss = (): void =>
        catching((error) => error instanceof TypeError, () => shell.kill("SIGKILL"));
      if (!moveIfKilled) return dismiss();
      // No script and no groups: only the move is left for it to do.
      pipe.write(encode("!\n\n"));
      moveIfKilled.until.defer(dismiss);
    },
  };
}
