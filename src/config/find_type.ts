import { readText, stat } from "../system/files.ts";
import { configPath } from "./lanes/files.ts";
import { type TaskType, taskType } from "./task_types.ts";

/** The task type of that name. The config's parser is loaded only where a file could define one. */
export async function findType(name: string, root: string | undefined): Promise<TaskType> {
  const paths = [configPath("global", root), ...root ? [configPath("project", root)] : []];
  // The NULs are those of UTF-16.
  const mayDefine = paths.some((path) =>
    stat(path)?.isFile && /types/i.test(readText(path)?.replaceAll("\0", "") ?? "")
  );
  return mayDefine ? await (await import("./lanes/lookup.ts")).configuredType(name, root) : taskType(name);
}
