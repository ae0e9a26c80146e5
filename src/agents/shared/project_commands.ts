import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { join } from "../../system/path.ts";
import { tryReadText } from "../../system/readable.ts";
import { projectDirs } from "./project_dirs.ts";

/**
 * Refuses a project whose own files would have a confined worker's CLI start programs, as hooks and MCP
 * servers do. It is for a CLI with no switch that sets those files aside. `names` are from a project directory.
 */
export function refuseProjectCommands(title: string, context: Context, names: string[]): void {
  const found = projectDirs(context).flatMap((dir) => names.map((name) => join(dir, name)))
    // A key that is spelled with escapes could be that one too.
    .find((path) => /"command"|\\u00[67]/.test(tryReadText(path) ?? ""));
  if (!found) return;
  throw new DelegateError(
    `${title} could run the commands in ${found} unconfined: move that file, give it full access, or choose another CLI`,
  );
}
