import { homeDir } from "../system/files.ts";
import { dirname } from "../system/path.ts";

/** The directories in which a CLI looks for a project's own config, nearest first. The home is the user's. */
export function projectDirs(cwd: string): string[] {
  const above = dirname(cwd) === cwd ? [] : projectDirs(dirname(cwd));
  return cwd === homeDir() ? above : [cwd, ...above];
}
