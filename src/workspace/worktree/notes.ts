// What we know of a copy as it was made, whatever has been done in it since.
import { readJson, replaceFile } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import type { GitPath } from "../git/path.ts";
import { notesDir } from "./places.ts";

/** The folder in a copy's git directory that is its second alternate. It is empty, unless a view binds objects to it. */
export const BORROWED = "borrowed";

/** One repository in a copy. */
export interface CopiedRepo {
  /** Its root in the copy, with a trailing slash; empty for the outermost. */
  prefix: GitPath;
  /** Relative to the copy's root. */
  gitDir: string;
  /** The user's object directory. */
  objects: string;
}

/** Where a copy comes from. */
export interface Origin {
  checkout: string;
  /** The checkout, or the batch's base. */
  source: string;
  /** Of the source's root. */
  identity: string;
  /** The checkout's top ignored paths. A directory ends in a slash. */
  ignored: GitPath[];
  repos: CopiedRepo[];
  warnings: string[];
}

/** What was written into a copy. */
export interface Contents {
  /** The files and links that are exactly their source. */
  files: GitPath[];
  /** Those that have to be written anew each time. */
  others: GitPath[];
  /** Each with a trailing slash, and with its `identity` in the source and in the copy. */
  directories: [path: GitPath, inSource: string, inCopy: string][];
}

interface Notes {
  origin: Origin;
  contents: Contents;
}

/** Undefined for a linked worktree, and for a copy that was never finished. */
export function readNote<K extends keyof Notes>(copy: string, name: K): Notes[K] | undefined {
  return readJson(notePath(copy, name));
}

/** Saves one of the notes. */
export function writeNote<K extends keyof Notes>(copy: string, name: K, note: Notes[K]): void {
  replaceFile(notePath(copy, name), JSON.stringify(note));
}

/** One file of the notes. The two stamps' times say when the source was read, and when the copy was complete. */
export function notePath(copy: string, name: keyof Notes | "read" | "written" | `index-${number}`): string {
  return join(notesDir(copy), name);
}

/** The checkout's top ignored paths at the time of a copy. */
export function ignoredPaths(copy: string): GitPath[] {
  return readNote(copy, "origin")?.ignored ?? [];
}

/** The git directories that a worker in a copy may meet: the copy's at either of its paths, and the user's. */
export function gitDirsAround(copy: string): string[] {
  const origin = readNote(copy, "origin");
  return origin
    ? [...new Set([join(copy, ".git"), join(origin.checkout, ".git"), dirname(origin.repos[0].objects)])]
    : [];
}

/**
 * What git needs bound when a copy covers the checkout. `source` is a path outside the view, and `target` one inside
 * it: an empty directory of the copy's, at the checkout's path.
 */
export function borrowedObjects(copy: string): { source: string; target: string }[] {
  const origin = readNote(copy, "origin");
  return origin?.repos.map(({ gitDir, objects }) => ({
    source: objects,
    target: join(origin.checkout, gitDir, BORROWED),
  })) ?? [];
}
