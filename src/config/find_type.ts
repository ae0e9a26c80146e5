import type { Env } from "../system/context.ts";
import { decodeLossily, readUserBytes } from "../system/user_text.ts";
import { configPath, isConfigFile, requireTrust, scopesFor } from "./lanes/files.ts";
import { loadConfig } from "./lanes/lookup.ts";
import { type TaskType, taskType } from "./task_types.ts";

/** A cheap test that spares most runs the parser. An unreadable file is refused: it may make a type read-only. */
function mayDefineTypes(path: string): boolean {
  return isConfigFile(path) && /types/i.test(decodeLossily(readUserBytes(path, "the config")));
}

/** The task type of that name, with what the user's config says of it. */
export async function findType(name: string, root: string | undefined, env: Env): Promise<TaskType> {
  if (!scopesFor(root).some((scope) => mayDefineTypes(configPath(scope, root, env)))) return taskType(name);
  const own = (await loadConfig(root, env)).types.get(name.toLowerCase());
  if (own) await requireTrust(own.file, `its task type ${name}`, env);
  const { model, access, web, history, headings, instructions, ...defaults } = own?.written ?? {};
  const changed = Object.entries({ model, access, web, history, headings, instructions }).filter((
    [, value],
  ) => value !== undefined);
  return { ...taskType(name), ...Object.fromEntries(changed), defaults };
}
