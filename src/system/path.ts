// `node:path` costs a quarter of a relay's whole time to load, so only Windows pays for it.
import posix from "path-browserify";
import type * as NodePath from "node:path";

export const isWindows: boolean = Deno.build.os === "windows";

const platform: typeof NodePath = isWindows ? process.getBuiltinModule("node:path") : posix;

export const { basename, delimiter, dirname, extname, isAbsolute, join, sep } = platform;

/** Makes a path absolute. The explicit base keeps Node's `process` global, which is slow to load, untouched. */
export function resolve(...parts: string[]): string {
  return parts.some(isAbsolute) ? platform.resolve(...parts) : platform.resolve(Deno.cwd(), ...parts);
}

/** The way from one directory to a path. */
export function relative(from: string, to: string): string {
  return platform.relative(resolve(from), resolve(to));
}

/** Whether `path` is `directory` or lies below it, going by the names alone. */
export function isInside(directory: string, path: string): boolean {
  const way = relative(directory, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** An absolute path as a POSIX tool on Windows spells it: `/c/Users` for `C:\Users`. */
export function asPosix(path: string): string {
  return isWindows
    ? path.replaceAll("\\", "/").replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`)
    : path;
}
