import { attempt } from "../../system/errors.ts";
import { listNames, readText } from "../../system/files.ts";
import { startGuard } from "./guard.ts";
import type { Platform } from "./platform.ts";

const PR_SET_CHILD_SUBREAPER = 36;
const WNOHANG = 1;
/** A process stuck in the kernel cannot be killed, and must not hold the run. */
const KILL_PATIENCE_MS = 2000;
const FIND_MARKED = `grep -lsF "$1=" /proc/[0-9]*/environ | cut -d/ -f3`;

const PRCTL = { parameters: ["i32", "u64", "u64", "u64", "u64"], result: "i32" } as const;
const WAITPID = { parameters: ["i32", "pointer", "i32"], result: "i32" } as const;

/** Binds a function by its address. Given the signature, `dlopen` would start a compiler, which takes 4 MB. */
function fromLibc<F extends Deno.ForeignFunction>(name: string, signature: F): Deno.UnsafeFnPointer<F> {
  const { address } = Deno.dlopen("libc.so.6", { address: { name, type: "pointer" } }).symbols;
  return new Deno.UnsafeFnPointer(address as Deno.PointerObject<F>, signature);
}

function childPids(): number[] {
  const listed = readText("/proc/thread-self/children");
  if (listed !== undefined) return listed.split(" ").filter(Boolean).map(Number);
  // Some kernels are built without that file.
  return listNames("/proc").map(Number).filter((pid) =>
    pid && readText(`/proc/${pid}/status`)?.includes(`\nPPid:\t${Deno.pid}\n`)
  );
}

/** As a subreaper we become the parent of every orphan below us, even one that left its group. */
export const linux: Platform = {
  command: (path, args) => [path, ...args],

  contain(marker, testament) {
    fromLibc("prctl", PRCTL).call(PR_SET_CHILD_SUBREAPER, 1n, 0n, 0n, 0n);
    const waitpid = fromLibc("waitpid", WAITPID);
    const guard = startGuard(marker, FIND_MARKED, testament);
    const strays = (): number[] => childPids().filter((pid) => !guard.owns(pid));
    const reap = (): void => strays().forEach((pid) => waitpid.call(pid, null, WNOHANG));
    return {
      ...guard,
      reap,
      async killStrays() {
        const deadline = Date.now() + KILL_PATIENCE_MS;
        // Each one that dies hands us its own children.
        for (let pids; (pids = strays()).length && Date.now() < deadline; reap()) {
          for (const pid of pids) attempt(() => Deno.kill(pid, "SIGKILL"));
          await new Promise((resolve) => setTimeout(resolve, 1));
        }
      },
    };
  },
};
