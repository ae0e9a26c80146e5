// The pieces of a CLI's command line.
import { resolve } from "../../system/path.ts";
import type { Settings } from "../types.ts";
import { listOption } from "./options.ts";

/** `[flag, value]` if there is a value, `[flag]` for true, and nothing otherwise. */
export function option(flag: string, value: unknown): string[] {
  if (value === undefined || value === false) return [];
  return value === true ? [flag] : [flag, String(value)];
}

/** The flag once for each value. */
export function repeated(flag: string, values: string[]): string[] {
  return values.flatMap((value) => [flag, value]);
}

/** The directories outside the tree that a worker may write. */
export function addedDirs({ allowWrite = [], scratchDir }: Settings): string[] {
  return [...allowWrite, ...scratchDir ? [scratchDir] : []];
}

/** `--add-dir` for each directory that the worker may use besides its own. */
export function addDirArgs(settings: Settings): string[] {
  const paths = [...listOption(settings, "addDirs"), ...settings.allowWrite ?? []];
  return repeated("--add-dir", paths.map((path) => resolve(settings.cwd, path)));
}

/** The brief, behind a word if its first character would make it a command of the CLI's own. */
export function plainPrompt(brief: string, command: RegExp = /^\s*[/!]/): string {
  return command.test(brief) ? `Task: ${brief}` : brief;
}
