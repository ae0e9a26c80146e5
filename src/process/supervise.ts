import { encode } from "../system/text.ts";
import { after, endsWithin } from "../system/timers.ts";
import { inputPipe } from "./input_pipe.ts";
import { platform } from "./platform.ts";
import type { Containment } from "./types.ts";

/** Only a process that has escaped us can keep a pipe open this long after the tree has ended. */
const DRAIN_MS = 1000;

/** Linux's signals that end a process, by number. The gaps leave a CLI codes such as 145, which is HTTP 401 in a byte. */
const SIGNALS =
  "- HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM - - - - - - - - XCPU XFSZ - - - - - SYS";

/** How a process ended. */
export interface Exit {
  code: number;
  signal: string | null;
}

/** A program to run. Each sink must be done with its bytes when it returns: the buffer is reused. */
export interface ProcessSpec {
  path: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
  /** On Windows: its arguments go into the command line as they are, since cmd.exe reads that in its own way. */
  isUnquoted?: boolean;
  /** Without this its input is empty. */
  stdin?: "piped";
  stdout(bytes: Uint8Array): void;
  stderr(bytes: Uint8Array): void;
  /** Leaves orphans alive when it ends. Set it while other children of ours run, since those would be killed too. */
  sparesStrays?: boolean;
  /** It is bubblewrap around the program that matters, which is the one to be asked to stop. */
  isWrapped?: boolean;
}

/** A running program. */
export interface Supervised {
  pid: number;
  /** Sends text to a piped stdin. */
  write(text: string): void;
  /** Closes a piped stdin, once what was written has gone out. */
  endInput(): void;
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
  const [program, ...args] = platform.command(spec.path, spec.args, spec.env);
  const child = new Deno.Command(program, {
    args,
    cwd: spec.cwd,
    env: spec.env,
    clearEnv: true,
    windowsRawArguments: spec.isUnquoted,
    detached: containment.detached,
    stdin: spec.stdin ?? "null",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const { pid } = child;
  containment.adopt(pid);
  const input = spec.stdin && inputPipe(child);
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
    if (!await endsWithin(drained, DRAIN_MS)) await Promise.all(readers.map((reader) => reader.cancel()));
    // Bubblewrap exits with 128 and the number of the signal that ended its program.
    const inner = spec.isWrapped && SIGNALS.split(" ")[status.code - 128];
    return { code: status.code, signal: inner && inner !== "-" ? `SIG${inner}` : status.signal };
  };
  return {
    pid,
    write(text) {
      if (!input) throw new TypeError("stdin is not piped");
      input.write(encode(text));
    },
    endInput: () => void input?.end(),
    stop(graceMs) {
      if (spec.isWrapped && running) containment.terminateWrapped!(pid);
      else signal("SIGTERM");
      after(graceMs, () => signal("SIGKILL"));
    },
    ended: end(),
  };
}
