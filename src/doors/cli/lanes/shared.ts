import type { Scope } from "../../../config/lanes/files.ts";
import { existingDirectory } from "../../../runs/access.ts";
import { repoOf } from "../../../engine/place.ts";
import type { FlagTable, FlagValues } from "../../../system/flags.ts";

export const placeFlags: FlagTable = {
  cd: { value: "DIR", help: "The repository. Default: the current one." },
};

export const scopeFlags: FlagTable = {
  project: { help: "The repository's file, not your own." },
  ...placeFlags,
};

/** The root of the repository that holds a directory; undefined outside git. */
export async function rootOf(
  directory: FlagValues[string],
  label: string = "--cd",
): Promise<string | undefined> {
  return (await repoOf(existingDirectory(directory as string | undefined ?? ".", label)))?.root;
}

export function scopeOf(flags: FlagValues): Scope {
  return flags.project ? "project" : "global";
}
