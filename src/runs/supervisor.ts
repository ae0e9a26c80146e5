import type { RunEntry } from "../store/read.ts";
import { UserError } from "../system/errors.ts";
import { delegateArgv } from "../system/self.ts";
import { decode, encode } from "../system/text.ts";

/** A supervisor in another process, once its run is recorded. */
export interface Started extends RunEntry {
  child: Deno.ChildProcess;
}

/**
 * Starts one of our hidden commands with `input` as JSON on its stdin, and waits for the line in which it
 * names its run. A detached one outlives us; any other stops its run when we die.
 */
export async function startSupervisor(command: string, input: object, detached: boolean): Promise<Started> {
  const [program, ...args] = delegateArgv(command);
  const child = new Deno.Command(program, {
    args: [...args, command, "--json"],
    env: detached ? {} : { DELEGATE_WRAPPER_PID: String(Deno.pid) },
    detached,
    stdin: "piped",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const writer = child.stdin.getWriter();
  writer.write(encode(JSON.stringify(input))).then(() => writer.close()).catch(() => {});
  const chunks: number[] = [];
  for await (const chunk of child.stdout) {
    chunks.push(...chunk);
    if (chunk.includes(10)) break;
  }
  const { id, dir, error } = JSON.parse(decode(Uint8Array.from(chunks)).split("\n")[0] || "{}");
  if (id) return { id, dir, child };
  const { code } = await child.status;
  throw new UserError(
    error?.message ?? `the supervisor exited with code ${code} before the run started`,
    code || 1,
  );
}
