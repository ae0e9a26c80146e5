import type { Context } from "../../system/context.ts";
import { resolve } from "../../system/path.ts";
import { findProgram } from "../../system/programs.ts";

/** The program that a user has named in place of a CLI's usual one, by its path or its name on PATH. */
export function namedProgram(name: string, { cwd, env }: Context): string | undefined {
  return findProgram(/[\\/]/.test(name) ? resolve(cwd, name) : name, env);
}
