import { systemCode } from "./errors.ts";
import { writeAll } from "./files.ts";
import { encode } from "./text.ts";

let stdoutClosed = false;

/** Whether the reader of stdout has gone away. */
export function isStdoutClosed(): boolean {
  return stdoutClosed;
}

function write(stream: typeof Deno.stdout, content: string | Uint8Array): void {
  const bytes = typeof content === "string" ? encode(content) : content;
  try {
    writeAll(stream, bytes);
  } catch (error) {
    // A reader that went away (`| head`, a closed terminal) must not cut a run's clean-up short.
    if (!["EPIPE", "EIO"].includes(systemCode(error) ?? "")) throw error;
    stdoutClosed ||= stream === Deno.stdout;
  }
}

/** Writes to stdout, adding nothing. `console` would load slower. */
export function print(content: string | Uint8Array): void {
  write(Deno.stdout, content);
}

/** Writes to stderr, adding nothing. */
export function printError(content: string | Uint8Array): void {
  write(Deno.stderr, content);
}
