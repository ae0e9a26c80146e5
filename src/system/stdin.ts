// Questions about stdin that take nothing from it.
import { stat } from "./files.ts";
import { fromLibc } from "./libc.ts";
import { isWindows } from "./path.ts";

const POLL = { parameters: ["buffer", "usize", "i32"], result: "i32" } as const;
const IOCTL = { parameters: ["i32", "u64", "buffer"], result: "i32" } as const;
const POLLIN = 1;
const FIONREAD = 0x541bn;

/** Waits up to `ms` for input or its end, and says whether neither came. */
export function isStdinIdle(ms: number): boolean {
  // A `pollfd` is a descriptor and two 16-bit masks.
  return !isWindows && fromLibc("poll", POLL).call(Int32Array.of(0, POLLIN), 1n, ms) === 0;
}

/** Whether bytes are waiting in a pipe or a file on stdin. */
export function hasUnreadStdin(): boolean {
  if (isWindows || Deno.stdin.isTerminal()) return false;
  // On macOS a pipe's size is what it holds.
  if (Deno.build.os === "darwin") return Boolean(stat("/dev/stdin")?.size);
  const count = new Int32Array(1);
  return fromLibc("ioctl", IOCTL).call(0, FIONREAD, count) === 0 && count[0] > 0;
}
