// A run ends every child of its process, so one that must not share a process gets a supervisor of its own.
import { readRecord, type RunEntry } from "../store/read.ts";
import { isUnderCodexSandboxHelper } from "../system/codex_sandbox.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { isWindows } from "../system/path.ts";
import { delegateArgv } from "../system/self.ts";
import { decode, encode, parseJson } from "../system/text.ts";
import { type Run, toRun } from "./run.ts";

/** The hidden command that a supervisor runs. */
export const SUPERVISOR_COMMAND = "_run";

/** A supervisor in another process, once its run is recorded. */
export interface Supervisor extends RunEntry {
  child: Deno.ChildProcess;
}

async function firstLine(stream: ReadableStream<Uint8Array>): Promise<string> {
  const bytes: number[] = [];
  for await (const chunk of stream) {
    bytes.push(...chunk);
    if (chunk.includes(10)) break;
  }
  return decode(Uint8Array.from(bytes)).split("\n")[0];
}

/**
 * Starts a supervisor with `order` as JSON on its stdin, and waits for the line in which it names its run.
 * A detached one outlives us; any other stops its run when we die.
 */
export async function startSupervisor(
  order: object,
  { cwd, env }: Context,
  detached: boolean,
): Promise<Supervisor> {
  const [program, ...args] = delegateArgv();
  // It inherits our own environment, which Deno may need to load it. The run's travels in the order.
  const child = new Deno.Command(program, {
    args: [...args, SUPERVISOR_COMMAND],
    env: detached ? {} : { DELEGATE_WRAPPER_PID: String(Deno.pid) },
    // In a group of its own it survives a kill of ours, and so can end its run in good order.
    detached: detached || !isWindows,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const writer = child.stdin.getWriter();
  // If it dies before it has read the order, its exit code says so.
  writer.write(encode(JSON.stringify({ ...order, context: { cwd, env } }))).then(() => writer.close()).catch(
    () => {},
  );
  const { id, dir, error } = parseJson(await firstLine(child.stdout)) ?? {};
  if (id) return { id, dir, child };
  const { code } = await child.status;
  if (error?.kind) throw new DelegateError(error.message, error.kind);
  throw new Error(error?.message ?? `the supervisor exited with code ${code} before the run started`);
}

/** Hands an order to a supervisor that outlives us, and gives its run once that has started. */
export async function detach(order: object, context: Context): Promise<Run> {
  if (isUnderCodexSandboxHelper()) {
    throw new DelegateError(
      "--detach cannot work in Codex's sandbox, where background processes die with the command: " +
        "run it in the foreground and keep waiting on it, or with escalated permissions",
    );
  }
  const { dir, child } = await startSupervisor(order, context, true);
  child.unref();
  return toRun({ dir, record: readRecord(dir)! });
}
