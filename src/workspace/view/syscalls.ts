// What reading an overlay's layers takes, and Deno lacks: names that are not UTF-8, exact change times, and
// extended attributes. Linux only. A path here has one character for each byte.
import { FileError } from "../../system/errors.ts";
import { fromLibc } from "../../system/libc.ts";
import { fromBytes, plain } from "../git/path.ts";

/** What stands at a path, not following a link. */
export interface Node {
  isDirectory: boolean;
  /** In an upper directory, a character device marks a deletion. */
  isWhiteout: boolean;
  permissions: number;
  changedAtMs: number;
  modifiedAtMs: number;
}

const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS] = [-100, 0x100, 0x7ff];
/** Offsets in `struct statx` and `struct dirent`, which are the same on every 64-bit machine. */
const [MODE, CTIME, MTIME, RECORD_LENGTH, NAME] = [28, 96, 112, 16, 19];
/** A file system with no fractions of a second may round down by this much. */
const COARSE_GRAIN_MS = 2000;

const SIGNATURES = {
  opendir: { parameters: ["buffer"], result: "pointer" },
  readdir: { parameters: ["pointer"], result: "pointer" },
  closedir: { parameters: ["pointer"], result: "i32" },
  statx: { parameters: ["i32", "buffer", "i32", "u32", "buffer"], result: "i32" },
  chmod: { parameters: ["buffer", "u32"], result: "i32" },
  getxattr: { parameters: ["buffer", "buffer", "buffer", "usize"], result: "isize" },
  setxattr: { parameters: ["buffer", "buffer", "buffer", "usize", "i32"], result: "i32" },
} as const;

type Calls = { [Name in keyof typeof SIGNATURES]: Deno.UnsafeFnPointer<typeof SIGNATURES[Name]> };

const bound: Partial<Record<keyof Calls, unknown>> = {};

function libc<Name extends keyof Calls>(name: Name): Calls[Name] {
  return (bound[name] ??= fromLibc(name, SIGNATURES[name])) as Calls[Name];
}

function cString(path: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(path.length + 1);
  for (let at = 0; at < path.length; at++) bytes[at] = path.charCodeAt(at);
  return bytes;
}

/** The names in a directory. */
export function namesIn(path: string): string[] {
  const directory = libc("opendir").call(cString(path));
  if (!directory) throw new FileError(`cannot list ${plain(path)}`);
  const names: string[] = [];
  for (let entry; (entry = libc("readdir").call(directory));) {
    const view = new Deno.UnsafePointerView(entry);
    const bytes = new Uint8Array(view.getUint16(RECORD_LENGTH) - NAME);
    view.copyInto(bytes, NAME);
    names.push(fromBytes(bytes.subarray(0, bytes.indexOf(0))));
  }
  libc("closedir").call(directory);
  return names.filter((name) => name !== "." && name !== "..");
}

/** Undefined if we see nothing there. */
export function nodeAt(path: string): Node | undefined {
  const view = new DataView(new ArrayBuffer(256));
  if (libc("statx").call(AT_FDCWD, cString(path), AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, view)) {
    return undefined;
  }
  const fraction = (at: number): number => view.getUint32(at + 8, true) / 1e6;
  const time = (at: number): number => Number(view.getBigInt64(at, true)) * 1000 + fraction(at);
  const mode = view.getUint16(MODE, true);
  return {
    isDirectory: (mode & 0o170000) === 0o40000,
    isWhiteout: (mode & 0o170000) === 0o20000,
    permissions: mode & 0o777,
    changedAtMs: time(CTIME) + (fraction(CTIME) ? 0 : COARSE_GRAIN_MS),
    modifiedAtMs: time(MTIME),
  };
}

/** Gives the owner these permissions, where a node lacks them. */
export function permit(path: string, node: Node, wanted: number): void {
  if (~node.permissions & wanted) libc("chmod").call(cString(path), node.permissions | wanted);
}

/** Whether a directory of an upper layer hides the one below it. */
export function isOpaque(path: string): boolean {
  const value = new Uint8Array(1);
  libc("getxattr").call(cString(path), cString("user.overlay.opaque"), value, 1n);
  return fromBytes(value) === "y";
}

/** Whether a directory's file system keeps the attributes that an upper layer needs. */
export function keepsAttributes(path: string): boolean {
  return libc("setxattr").call(cString(path), cString("user.delegate"), cString("y"), 1n, 0) === 0;
}
