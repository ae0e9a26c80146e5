import { type Env, homeDir, variable } from "./context.ts";
import { bestEffort } from "./errors.ts";
import { delimiter, isAbsolute, isWindows, join } from "./path.ts";

/** Every program of a name on PATH, in order. Relative entries are skipped: they would run a repository's own files. */
export function* findPrograms(name: string, env: Env): Generator<string, undefined> {
  const endings = isWindows ? [".exe", ".cmd"] : [""];
  // Bash also finds what lies in a `~/bin` that was quoted.
  const directories = (variable(env, "PATH") ?? "").split(delimiter)
    .map((directory) => directory.replace(/^~(?=\/|$)/, () => homeDir(env) ?? "~"));
  const paths = isAbsolute(name) ? [name] : directories.filter(isAbsolute)
    .flatMap((directory) => endings.map((ending) => join(directory, name + ending)));
  for (const path of paths) {
    // A shell too passes over a directory that it may not search.
    const info = bestEffort(() => Deno.statSync(path));
    if (info?.isFile && (isWindows || (info.mode! & 0o111) !== 0)) yield path;
  }
}

/** The program that a name runs; undefined if there is none. */
export function findProgram(name: string, env: Env): string | undefined {
  return findPrograms(name, env).next().value;
}
