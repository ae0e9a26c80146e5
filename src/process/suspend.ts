// Ctrl-Z reaches only the terminal's own process group, and a worker leads another.
import { bestEffort } from "../system/errors.ts";

/** Each process, as its id and its parent's. */
export type ProcessList = () => [pid: number, parent: number][];

function suspend(list: ProcessList, spared: number): void {
  const stopped = new Set<number>();
  const signal = (pid: number, name: Deno.Signal): void => bestEffort(() => Deno.kill(pid, name));
  // From the top down, so that nothing can start a child that we would miss.
  for (let size = -1; size !== stopped.size;) {
    size = stopped.size;
    for (const [pid, parent] of list()) {
      if (pid === spared || stopped.has(pid) || !(parent === Deno.pid || stopped.has(parent))) continue;
      signal(pid, "SIGSTOP");
      stopped.add(pid);
    }
  }
  // This returns once we are continued.
  Deno.kill(Deno.pid, "SIGSTOP");
  for (const pid of [...stopped].reverse()) signal(pid, "SIGCONT");
}

/** Has all our descendants but `spared` stop and resume with us, until the returned function is called. */
export function suspendTogether(list: ProcessList, spared: number): () => void {
  const listener = (): void => suspend(list, spared);
  Deno.addSignalListener("SIGTSTP", listener);
  return () => Deno.removeSignalListener("SIGTSTP", listener);
}
