import { readRange } from "../system/files.ts";
import { ifReadable } from "../system/readable.ts";
import type { GitPath } from "./git/path.ts";

/** One side of an edit. */
export interface Version {
  mode: number;
  /** Undefined for what is too large, unreadable or a whole repository. */
  read(): Uint8Array | undefined;
  /** The bytes are git's form of the file, and may differ from what was on disk. */
  inexact?: boolean;
  /** A regular file that holds the bytes, whatever their size. */
  file?: string;
  /** How a snapshot keeps that file: by a link where nothing will write to it, else by a copy, however large. */
  keep?: "link" | "copy";
  /** The time of its last write, where build tools will go by it. */
  modifiedAtMs?: number;
}

/** A path whose bytes or mode changed, relative to the outermost root. A missing side had no file. */
export interface Edit {
  path: GitPath;
  before?: Version;
  after?: Version;
  /** The top ignored path that it lies in. Such an edit is in neither the changes nor the patch. */
  ignored?: GitPath;
  /** It is applied only on request, and then over whatever stands there: its earlier bytes are not kept. */
  held?: boolean;
  /** It differs from the edit that a run saved, because of what others did to the file. */
  isAdapted?: boolean;
}

/** One side of an edit that makes or removes an empty directory, whose path ends in a slash. */
export const EMPTY_DIRECTORY: Version = { mode: 0o40000, read: () => new Uint8Array() };

const CHUNK_BYTES = 2 ** 20;

/** Whether an edit is of a file, and not of an empty directory. */
export function isOfFile({ path }: { path: string }): boolean {
  return !path.endsWith("/");
}

/** Whether an edit is among a run's `changes`. */
export function isChange(edit: { path: string; ignored?: string }): boolean {
  return !edit.ignored && isOfFile(edit);
}

function sameFiles(a: string, b: string): boolean {
  const { size } = Deno.statSync(a);
  if (size !== Deno.statSync(b).size) return false;
  using one = Deno.openSync(a), other = Deno.openSync(b);
  for (let at = 0; at < size; at += CHUNK_BYTES) {
    const end = Math.min(size, at + CHUNK_BYTES);
    if (!sameBytes(readRange(one, at, end), readRange(other, at, end))) return false;
  }
  return true;
}

/** Whether the bytes of two versions are known, and equal. Large files are compared in pieces. */
export function holdSameBytes(a: Version, b: Version): boolean {
  return a.file && b.file
    ? ifReadable(() => sameFiles(a.file!, b.file!)) ?? false
    : sameBytes(a.read(), b.read());
}

/** Whether an edit leaves its file as it was. */
export function isNoOp({ before, after }: Edit): boolean {
  return before && after ? before.mode === after.mode && holdSameBytes(before, after) : before === after;
}

/** Whether both contents are known, and equal. */
export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  if (!a || !b || a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Whether both contents are known, and the first begins with the second. */
export function startsWith(bytes: Uint8Array | undefined, start: Uint8Array | undefined): boolean {
  return sameBytes(bytes?.subarray(0, start?.length), start);
}
