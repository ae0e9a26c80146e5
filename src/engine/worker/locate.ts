import { findCli } from "../../agents/installed.ts";
import { findProgram, findPrograms, homeDir } from "../../system/files.ts";
import { join, resolve } from "../../system/path.ts";
import type { Run } from "../open_run.ts";
import { askerFor, probeVersion } from "./probe.ts";

/** The path of the task's CLI. Under a name that other programs share, only its version can vouch for it. */
export async function locateCli(run: Run): Promise<string | undefined> {
  const { alias, chosenBinary } = run.task.agent;
  const chosen = chosenBinary?.(run.task);
  const path = chosen
    ? findProgram(/[\\/]/.test(chosen) ? resolve(chosen) : chosen)
    : findCli(run.task.agent);
  if (path || !alias) return path;
  const installed = join(homeDir() ?? "/", ".local", "bin", alias.binary);
  for (const path of [...findPrograms(alias.binary), ...findPrograms(installed)]) {
    const { version = "" } = await probeVersion(run.task.agent, run.task, path, askerFor(run));
    if (alias.version.test(version)) return path;
  }
}
