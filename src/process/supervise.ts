import type { Exit } from "../store/record.ts";
import { encode } from "../system/text.ts";
import { after, within } from "../system/timers.ts";
import { type Containment, platform } from "./platform.ts";

/** Only a process that has escaped us can keep a pipe open this long after the tree has ended. */
const DRAIN_MS = 1000;

/** A program to run. Each sink must be done with its bytes when it returns: the buffer is reused. */
export interface ProcessSpec {
  path: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  stdin?: string;
  stdout(bytes: Uint8Array): void;
  stderr(bytes: Uint8Array): void;
  /** Set while other children of ours are at work, whose processes are no strays. */
  sparesStrays?: boolean;
}

/** A running program. */
export interface Supervised {
  pid: number;
  /** Asks its tree to end, and kills it after `graceMs`. */
  stop(graceMs: number): void;
  /** Settles once nothing of its tree is left and its output has been read. */
  ended: Promise<Exit>;
}

async function pump(reader: ReadableStreamBYOBReader, sink: (bytes: Uint8Array) => void): Promise<void> {
  for (let buffer = new ArrayBuffer(65536);;) {
    const { value, done } = await reader.read(new Uint8Array(buffer));
    if (done) return;
    sink(value);
    buffer = value.buffer;
  }
}

/** Starts a program whose whole tree will end with it. Throws if it cannot be started. */
export function supervise(containment: Containment, spec: ProcessSpec): Supervised {
  const [program, ...args] = platform.command(spec.path, spec.args);
  const child = new Deno.Command(program, {
    args,
    cwd: spec.cwd,
    env: spec.env,
    clearEnv: true,
    detached: containment.detached,
    stdin: spec.stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const { pid } = child;
  containment.adopt(pid);
  if (spec.stdin !== undefined) {
    const writer = child.stdin.getWriter();
    // A program is free to exit without reading its input.
    writer.write(encode(spec.stdin)).then(() => writer.close()).catch(() => {});
  }
  const readers = [child.stdout, child.stderr].map((stream) => stream.getReader({ mode: "byob" }));
  const drained = Promise.all([pump(readers[0], spec.stdout), pump(readers[1], spec.stderr)]);

  let running = true;
  const signal = (name: "SIGTERM" | "SIGKILL"): void => void (running && containment.signal(pid, name));
  const end = async (): Promise<Exit> => {
    const status = await child.status;
    running = false;
    // The id stays taken while its group has members, so this can reach nobody else.
    if (containment.detached) containment.signal(pid, "SIGKILL");
    containment.forget(pid);
    if (!spec.sparesStrays) await containment.killStrays();
    if (!await within(DRAIN_MS, drained)) await Promise.all(readers.map((reader) => reader.cancel()));
    return { code: status.code, signal: status.signal };
  };
  return {
    pid,
    stop(graceMs) {
      signal("SIGTERM");
      after(graceMs, () => signal("SIGKILL"));
    },
    ended: end(),
  };
}
