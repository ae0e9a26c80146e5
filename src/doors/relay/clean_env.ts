// A relay's `--clean-env` and `--keep-env`, which keep the caller's variables from the worker.
import { UserError } from "../../system/errors.ts";
import type { AgentFlag, Settings } from "../../agents/types.ts";

const BASICS = "PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TERM TMPDIR " +
  "SystemRoot SystemDrive USERPROFILE APPDATA LOCALAPPDATA TEMP TMP PATHEXT COMSPEC";

/** The two flags. */
export const cleanEnvFlags: Record<string, AgentFlag> = {
  "clean-env": { help: "Pass on only the variables that any program needs." },
  "keep-env": {
    value: "NAME",
    repeatable: true,
    allowed: /^[A-Za-z_][A-Za-z0-9_]*$/,
    rule: "must be the name of an environment variable",
    help: "With --clean-env, pass on this variable too. Repeatable.",
  },
};

/** What was asked, as `result.json` has it: names, never values. */
export function cleanEnvFields({ relayFlags }: Settings): { cleanEnv: boolean; keepEnv: string[] } {
  return {
    cleanEnv: Boolean(relayFlags?.["clean-env"]),
    keepEnv: [...new Set(relayFlags?.["keep-env"] as string[] | undefined)],
  };
}

/** Refuses a `--keep-env` that would keep nothing. */
export function checkCleanEnv(settings: Settings): void {
  const { cleanEnv, keepEnv } = cleanEnvFields(settings);
  for (const name of keepEnv) {
    if (!cleanEnv) throw new UserError("--keep-env requires --clean-env");
    if (!Deno.env.has(name)) {
      throw new UserError(`--keep-env ${name} is not set: export it, or drop the flag`);
    }
  }
}

/** The variables that the worker inherits, with the CLI's `own`; undefined for all of them. */
export function inheritedNames(settings: Settings, ...own: string[]): string[] | undefined {
  const { cleanEnv, keepEnv } = cleanEnvFields(settings);
  return cleanEnv ? [...BASICS.split(" "), ...own, ...keepEnv] : undefined;
}
