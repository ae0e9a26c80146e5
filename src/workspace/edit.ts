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
}

/** Whether both contents are known, and equal. */
export function sameBytes(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  if (!a || !b || a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
