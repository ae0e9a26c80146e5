// The paths that the tables name.
import { type Env, homeDir } from "../system/context.ts";
import { bestEffort } from "../system/errors.ts";
import { basename, delimiter, isAbsolute, join, sep } from "../system/path.ts";
import { tryListNames } from "../system/readable.ts";
import { decode } from "../system/text.ts";
import { directoryKind } from "../workspace/directory_kinds.ts";

/** Each base's variable, and its default below the home. */
const BASES: Record<string, [variable: string, usual: string]> = {
  config: ["XDG_CONFIG_HOME", ".config"],
  data: ["XDG_DATA_HOME", ".local/share"],
  cache: ["XDG_CACHE_HOME", ".cache"],
  app: ["APPDATA", "Library/Application Support"],
};

/** The paths of a place, which starts with `/`, `~`, a `$VARIABLE` or one of the bases. A variable may hold a list. */
export function placeOf(place: string, env: Env): string[] {
  if (place.startsWith("/")) return [place];
  const [base, ...rest] = place.split("/");
  const home = homeDir(env);
  const [variable, usual] = BASES[base] ?? (base === "~" ? ["", "."] : [base.slice(1)]);
  const starts = [...env[variable]?.split(delimiter) ?? [], ...usual && home ? [join(home, usual)] : []];
  return [...new Set(starts)].filter(isAbsolute).map((start) => join(start, ...rest));
}

/** Resolves links. Leaves out what is missing or out of our reach, since a sandbox cannot mount that. */
export function realPaths(paths: string[]): string[] {
  return [...new Set(paths.flatMap((path) => bestEffort(() => Deno.realPathSync(path)) ?? []))];
}

/** The paths in a directory; none if we cannot list it. */
export function pathsIn(dir: string): string[] {
  return tryListNames(dir).map((name) => join(dir, name));
}

/** The files that untracked paths stand for: of a directory, those at its top, unless a tool made it. */
export function looseFiles(paths: string[]): string[] {
  return paths.flatMap((path) =>
    !/[\\/]$/.test(path) ? [path] : directoryKind(basename(path)) ? [] : pathsIn(path)
  );
}

/** A variable's name as the environment spells it. npm reads its variables in either case. */
export function spellingOf(variable: string, env: Env): string {
  return env[variable.toUpperCase()] ? variable.toUpperCase() : variable;
}

/** The real paths of the places that exist. Most do not, and one listing tells that faster than many errors. */
export function placeFinder(env: Env): (places: string[]) => string[] {
  const listings = new Map<string, Set<string>>();
  const mayExist = (place: string): boolean => {
    const [base, first] = place.split("/");
    if (!base || !first) return true;
    if (!listings.has(base)) {
      listings.set(base, new Set(placeOf(base, env).flatMap(tryListNames).map((name) => name.toLowerCase())));
    }
    return listings.get(base)!.has(first.toLowerCase());
  };
  return (places) => realPaths(places.filter(mayExist).flatMap((place) => placeOf(place, env)));
}

/** Whether `path` is `dir` or lies below it. Both are absolute and normal, which spares `isInside`'s work. */
export function holds(dir: string, path: string): boolean {
  return path === dir || path.startsWith(dir.endsWith(sep) ? dir : dir + sep);
}

export function isWithin(dirs: string[], path: string): boolean {
  return dirs.some((dir) => holds(dir, path));
}

/** The folder that macOS gives a user for temporary files. `mktemp` and Apple's git use it whatever TMPDIR says. */
export function systemTempDirs(): string[] {
  if (Deno.build.os !== "darwin") return [];
  const { stdout } = new Deno.Command("/usr/bin/getconf", { args: ["DARWIN_USER_TEMP_DIR"], clearEnv: true })
    .outputSync();
  return realPaths([decode(stdout).trim()].filter(Boolean));
}
