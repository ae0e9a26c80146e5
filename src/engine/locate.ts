import { findProgram, findPrograms, homeDir } from "../system/files.ts";
import { join, resolve } from "../system/path.ts";
import { environmentFor } from "./environment.ts";
import type { Run } from "./open_run.ts";
import { probeVersion } from "./probe.ts";

/** The path of the task's CLI. Under a name that other programs share, only its version can vouch for it. */
export async function locateCli(run: Run): Promise<string | undefined> {
  const { binary, alias, chosenBinary } = run.task.agent;
  const chosen = chosenBinary?.(run.task);
  const path = findProgram(chosen && /[\\/]/.test(chosen) ? resolve(chosen) : chosen || binary);
  if (path || !alias) return path;
  const installed = join(homeDir() ?? "/", ".local", "bin", alias.binary);
  for (const path of [...findPrograms(alias.binary), ...findPrograms(installed)]) {
    const { version = "" } = await probeVersion(run, { path, env: environmentFor(run, {}) });
    if (alias.version.test(version)) return path;
  }
}
