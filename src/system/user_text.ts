import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { catching, DelegateError, messageOf } from "./errors.ts";
import { isStdinIdle } from "./stdin.ts";
import { printError } from "./stdio.ts";
import { quote } from "./text.ts";

/** The most that we read of any one file that a user wrote. */
export const MAX_TEXT_BYTES = 10_000_000;

const QUIET_WAIT_MS = 1000;

function readBounded(
  source: { readSync(into: Uint8Array): number | null },
  what: string,
  limit: number,
): Uint8Array {
  let bytes = new Uint8Array(65536);
  let size = 0;
  for (let count; (count = source.readSync(bytes.subarray(size)));) {
    size += count;
    if (size > limit) {
      throw new DelegateError(`${what} is over the limit of ${limit.toLocaleString("en")} bytes`);
    }
    if (size === bytes.length) bytes = new Uint8Array(bytes.buffer.transfer(size * 4));
  }
  return bytes.subarray(0, size);
}

/** Text as its author meant it: UTF-8, or the UTF-16 that a BOM names, with LF line ends. */
function decodeUserText(bytes: Uint8Array, what: string): string {
  const text = catching(
    (error) => error instanceof TypeError,
    () => new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes),
  );
  if (text === undefined || text.includes("\0")) {
    const cause = text === undefined ? "a legacy encoding such as GBK?" : "it holds NUL bytes";
    throw new DelegateError(`${what} is not valid UTF-8 text (${cause}): save it as UTF-8`);
  }
  return text.replace(/\r\n?/g, "\n");
}

/** Text that a program wrote, which is never refused: what cannot be decoded becomes U+FFFD. */
export function decodeLossily(bytes: Uint8Array): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes);
}

/** The bytes of a file, or of stdin when there is no path. `what` names it in errors, such as "the brief". */
export function readUserBytes(
  path: string | undefined,
  what: string,
  limit: number = MAX_TEXT_BYTES,
): Uint8Array {
  try {
    using file = path === undefined ? undefined : Deno.openSync(path);
    return readBounded(file ?? Deno.stdin, what, limit);
  } catch (error) {
    if (error instanceof DelegateError) throw error;
    const reason = error instanceof Deno.errors.NotFound ? "file not found" : messageOf(error);
    throw new DelegateError(
      `cannot read ${what} from ${path === undefined ? "stdin" : quote(path)}: ${reason}`,
    );
  }
}

/** The text of a file that a user wrote, or of stdin when there is no path. */
export function readUserText(path: string | undefined, what: string): string {
  if (path === undefined && isStdinIdle(QUIET_WAIT_MS)) printError(`Waiting for ${what} on stdin…\n`);
  return decodeUserText(readUserBytes(path, what), path === undefined ? what : `${what} ${quote(path)}`);
}

/** A brief from a file or from piped input. */
export function readBrief(path: string | undefined): string {
  if (path === undefined && Deno.stdin.isTerminal()) {
    throw new DelegateError("no brief: pass --brief FILE, or pipe the text to stdin");
  }
  const brief = readUserText(path, "the brief");
  if (!brief.trim()) {
    throw new DelegateError("the brief is empty: pass --brief FILE, or pipe the text to stdin");
  }
  return brief;
}
