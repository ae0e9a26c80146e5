// A user's tree and home may hold files and directories that we may not read. None of them stops a run.
import { catching, isFileFault } from "./errors.ts";
import { listNames, lstat, readJson, readText, stat } from "./files.ts";
import { basename, dirname, join } from "./path.ts";

/** The result of a read, or undefined if the file is missing or unreadable. */
export function ifReadable<T>(read: () => T): T | undefined {
  return catching(isFileFault, read);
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

/** Likewise for JSON, of a shape that the caller must check. */
export function tryReadJson(path: string): ReturnType<typeof readJson> {
  return tryStat(path)?.isFile ? ifReadable(() => readJson(path)) : undefined;
}

/** False only if no directory stands at a path. One that we may not look at has not been deleted. */
export function mayBeDirectory(path: string): boolean {
  return ifReadable(() => lstat(path)?.isDirectory ?? false) ?? true;
}

/** The path, or the nearest one above it, that is a directory. */
export function nearestDirectory(path: string): string {
  return dirname(path) === path || tryStat(path)?.isDirectory ? path : nearestDirectory(dirname(path));
}

/** The real path of a directory that may not exist yet. */
export function realDirectory(path: string): string {
  return ifReadable(() => Deno.realPathSync(path)) ?? (dirname(path) === path ? path : inRealParent(path));
}

function inRealParent(path: string): string {
  return join(realDirectory(dirname(path)), basename(path));
}

/** A path with its directories' links resolved. A link to a file stays, since it is not its target. */
export function withRealDirectories(path: string): string {
  return tryStat(path)?.isDirectory ? realDirectory(path) : inRealParent(path);
}
