// Where a call is made from. Below the doors, nothing reads the process's own directory or environment.
import { isWindows } from "./path.ts";

/** Environment variables by name. */
export type Env = Readonly<Record<string, string | undefined>>;

/** The directory and the environment of a call. */
export interface Context {
  cwd: string;
  env: Env;
}

/** This process's own context, for a door to pass down. */
export function processContext(): Context {
  return { cwd: Deno.cwd(), env: Deno.env.toObject() };
}

/** The variables that are set, as a child process takes them. */
export function definedIn(env: Env): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

/** The user's home directory, if the environment names one. */
export function homeDir(env: Env): string | undefined {
  return env[isWindows ? "USERPROFILE" : "HOME"] || undefined;
}

/** The system's directory for temporary files. */
export function tempDir(env: Env): string {
  return env.TMPDIR || (isWindows && env.TEMP) || "/tmp";
}
