import type { Env } from "../system/context.ts";
import { bestEffort, DelegateError } from "../system/errors.ts";
import { listNames, stat } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import type { Platform } from "./types.ts";

const EXTENDED_LIMIT_INFORMATION = 9;
const LIMIT_KILL_ON_JOB_CLOSE = 0x2000;
const PROCESS_SET_QUOTA_AND_TERMINATE = 0x101;

/** Cursor's shim has PowerShell start the newest of the releases beside it, each with a Node of its own. */
function bundledRelease(folder: string): string[] | undefined {
  const releases = listNames(join(folder, "versions")).sort((a, b) =>
    b.localeCompare(a, "en", { numeric: true })
  );
  return [folder, ...releases.map((name) => join(folder, "versions", name))]
    .map((dir) => [join(dir, "node.exe"), join(dir, "index.js")]).find((argv) => argv.every(stat));
}

/** The argv behind a `.cmd` shim of npm's or Cursor's. Running the shim itself would let cmd.exe interpret our arguments. */
export function commandBehindShim(path: string, env: Env): string[] {
  const target = /"%~?dp0%?\\([^"]+)"\s+%\*/.exec(Deno.readTextFileSync(path))?.[1];
  const bundled = !target && bundledRelease(dirname(path));
  if (bundled) return bundled;
  if (!target) {
    throw new DelegateError(
      `${path} is not an npm shim: put the CLI's .exe on PATH instead`,
      "missing_program",
    );
  }
  const program = join(dirname(path), ...target.split("\\"));
  if (/\.exe$/i.test(program)) return [program];
  const nodeBeside = join(dirname(path), "node.exe");
  return [stat(nodeBeside) ? nodeBeside : findProgram("node", env) ?? "node", program];
}

/** Each child gets a job object, which Windows empties when we close it or die. */
export const windows: Platform = {
  command: (path, args, env) => [.../\.cmd$/i.test(path) ? commandBehindShim(path, env) : [path], ...args],

  contain() {
    const kernel = Deno.dlopen("kernel32.dll", {
      CreateJobObjectW: { parameters: ["pointer", "pointer"], result: "pointer" },
      SetInformationJobObject: { parameters: ["pointer", "i32", "buffer", "u32"], result: "i32" },
      OpenProcess: { parameters: ["u32", "i32", "u32"], result: "pointer" },
      AssignProcessToJobObject: { parameters: ["pointer", "pointer"], result: "i32" },
      CloseHandle: { parameters: ["pointer"], result: "i32" },
    }).symbols;
    // JOBOBJECT_EXTENDED_LIMIT_INFORMATION is 144 bytes, with its flags at byte 16.
    const limits = new Uint32Array(36);
    limits[4] = LIMIT_KILL_ON_JOB_CLOSE;
    const jobs = new Map<number, Deno.PointerValue>();
    const forget = (pid: number): void => {
      if (jobs.has(pid)) kernel.CloseHandle(jobs.get(pid)!);
      jobs.delete(pid);
    };
    return {
      detached: false,
      adopt(pid) {
        const job = kernel.CreateJobObjectW(null, null);
        kernel.SetInformationJobObject(job, EXTENDED_LIMIT_INFORMATION, limits, limits.byteLength);
        const process = kernel.OpenProcess(PROCESS_SET_QUOTA_AND_TERMINATE, 0, pid);
        kernel.AssignProcessToJobObject(job, process);
        kernel.CloseHandle(process);
        jobs.set(pid, job);
      },
      forget,
      // Windows has no polite signal for a console-less child.
      signal: (pid) =>
        bestEffort(() =>
          new Deno.Command("taskkill", { args: ["/pid", String(pid), "/t", "/f"] }).outputSync()
        ),
      reap() {},
      // Closing each job has done it.
      killStrays: () => Promise.resolve(),
      [Symbol.dispose]: () => [...jobs.keys()].forEach(forget),
    };
  },
};
