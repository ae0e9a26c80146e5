// A user's tree may hold files and directories that we may not read. None of them stops a run.
import { catching } from "../system/errors.ts";
import { listNames, lstat, readText, stat } from "../system/files.ts";
import { isWorkspaceFailure } from "./errors.ts";

/** The result of a read, or undefined if the file is missing or unreadable. */
export function ifReadable<T>(read: () => T): T | undefined {
  return catching(isWorkspaceFailure, read);
}

/** What stands at a path, following links; undefined if we see nothing there. */
export function tryStat(path: string): Deno.FileInfo | undefined {
  return ifReadable(() => stat(path));
}

/** What stands at a path, not following a link; undefined if we see nothing there. */
export function tryLstat(path: string): Deno.FileInfo | undefined {
  return ifReadable(() => lstat(path));
}

/** The names in a directory; none if it is missing or unreadable. */
export function tryListNames(path: string): string[] {
  return ifReadable(() => listNames(path)) ?? [];
}

/** The text of a regular file that we may read. Reading any other kind, such as a pipe, could block. */
export function tryReadText(path: string): string | undefined {
  return tryStat(path)?.isFile ? ifReadable(() => readText(path)) : undefined;
}

/** False only if no directory stands at a path. One that we may not look at has not been deleted. */
export function mayBeDirectory(path: string): boolean {
  return ifReadable(() => lstat(path)?.isDirectory ?? false) ?? true;
}
