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
  const env = Deno.env.toObject();
  const upper = (): Env =>
    Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]));
  return { cwd: Deno.cwd(), env: isWindows ? upper() : env };
}

/** A variable that Windows spells in its own way, as in `Path`. It ignores the case of names. */
export function variable(env: Env, name: string): string | undefined {
  return isWindows
    ? Object.entries(env).find(([key]) => key.toUpperCase() === name.toUpperCase())?.[1]
    : env[name];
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
