import { bestEffort } from "../system/errors.ts";
import { listNames, readText } from "../system/files.ts";
import { fromLibc } from "../system/libc.ts";
import { sleep } from "../system/timers.ts";
import { startGuard } from "./guard.ts";
import type { Platform } from "./types.ts";

const PR_SET_CHILD_SUBREAPER = 36;
const WNOHANG = 1;
/** A process stuck in the kernel cannot be killed, and must not hold the run. */
const KILL_PATIENCE_MS = 2000;
const FIND_MARKED = `grep -lsF "$1=" /proc/[0-9]*/environ | cut -d/ -f3`;

const PRCTL = { parameters: ["i32", "u64", "u64", "u64", "u64"], result: "i32" } as const;
const WAITPID = { parameters: ["i32", "pointer", "i32"], result: "i32" } as const;

/** A file under /proc. The process may have ended, or be another user's and hidden. */
function readProc(path: string): string | undefined {
  return bestEffort(() => readText(`/proc/${path}`));
}

function listProcesses(): [number, number][] {
  return listNames("/proc").map(Number).filter(Boolean)
    .map((pid) => [pid, Number(/\nPPid:\t(\d+)/.exec(readProc(`${pid}/status`) ?? "")?.[1])]);
}

function childPids(): number[] {
  const listed = readProc("thread-self/children");
  if (listed !== undefined) return listed.split(" ").filter(Boolean).map(Number);
  // Some kernels are built without that file.
  return listProcesses().filter(([, parent]) => parent === Deno.pid).map(([pid]) => pid);
}

/** The processes in a wrapper's group, and in the sessions that its bubblewraps began, apart from those bubblewraps. */
function wrappedBy(wrapper: number): number[] {
  const all = listNames("/proc").map(Number).filter(Boolean).map((pid) => {
    const [, name, parent, group] = /\((.*)\) \S (\d+) (\d+)/s.exec(readProc(`${pid}/stat`) ?? "") ?? [];
    return { pid, isBubblewrap: name === "bwrap", parent: Number(parent), group: Number(group) };
  });
  const wrappers = new Set(all.filter((it) => it.isBubblewrap && it.group === wrapper).map(({ pid }) => pid));
  const groups = [wrapper, ...all.filter(({ parent }) => wrappers.has(parent)).map(({ group }) => group)];
  return all.filter((it) => !it.isBubblewrap && groups.includes(it.group)).map(({ pid }) => pid);
}

function programIn(pid: number): number | undefined {
  if (!/^(bwrap|nsenter)$/m.test(readProc(`${pid}/comm`) ?? "")) return pid;
  const child = parseInt(readProc(`${pid}/task/${pid}/children`) ?? "");
  return child ? programIn(child) : undefined;
}

/** As a subreaper we become the parent of every orphan below us, even one that left its group. */
export const linux: Platform = {
  command: (path, args) => [path, ...args],

  contain(marker, moveIfKilled) {
    fromLibc("prctl", PRCTL).call(PR_SET_CHILD_SUBREAPER, 1n, 0n, 0n, 0n);
    const waitpid = fromLibc("waitpid", WAITPID);
    const guard = startGuard(marker, FIND_MARKED, listProcesses, moveIfKilled);
    const strays = (): number[] => childPids().filter((pid) => !guard.owns(pid));
    const reap = (): void => strays().forEach((pid) => waitpid.call(pid, null, WNOHANG));
    return {
      ...guard,
      reap,
      programIn,
      terminateWrapped(wrapper) {
        const pids = wrappedBy(wrapper);
        // The program has not started yet, and now must not.
        if (!pids.length) guard.signal(wrapper, "SIGTERM");
        for (const pid of pids) bestEffort(() => Deno.kill(pid, "SIGTERM"));
      },
      async killStrays() {
        const deadline = Date.now() + KILL_PATIENCE_MS;
        reap();
        // Each one that dies hands us its own children.
        for (let pids; (pids = strays()).length && Date.now() < deadline; reap()) {
          for (const pid of pids) bestEffort(() => Deno.kill(pid, "SIGKILL"));
          await sleep(1);
        }
      },
    };
  },
};
