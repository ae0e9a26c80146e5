import { basename } from "../system/path.ts";

/** A name that callers run from a skill's `scripts/` folder. */
export interface Script {
  /** The file in src/bin that serves it. Several names may share one, and be told apart by `scriptName`. */
  entry: string;
  /** For the `delegate` entry: the subcommand that the name stands for, such as `["pane", "spawn"]`. */
  command?: string[];
  /** The kind of committed file that stands beside the executable. */
  shim: "sh" | "mjs";
  /** The skills that carry it. */
  skills: RegExp;
}

/** Every script by its name without an extension. Build, install and `delegate` all read this table. */
export const scripts: Record<string, Script> = {
  relay: { entry: "relay", shim: "mjs", skills: /-delegate$/ },
};

/** The name that a path was called by: `relay` for `relay`, `relay.mjs` and `relay.exe`. */
export function scriptName(path: string): string {
  return basename(path).replace(/\.(sh|mjs|exe)$/i, "");
}

/** The scripts that a skill carries. */
export function scriptsOf(skill: string): [name: string, script: Script][] {
  return Object.entries(scripts).filter(([, { skills }]) => skills.test(skill));
}
