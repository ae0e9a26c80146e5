import type { Context } from "../system/context.ts";
import { replaceFile } from "../system/files.ts";
import { fileOf, openSessions, saveScreen, sessionDirNamed } from "./session.ts";
import { tmux } from "./tmux.ts";

/**
 * Closes the sessions named by directory or pane, and returns their directories. Only a pane that we opened
 * for the session is ended, whatever its directory says.
 */
export function closePanes(names: string[], context: Context): string[] {
  const open = openSessions();
  const dirs = [...new Set(names.map((name) => sessionDirNamed(name, context)))];
  for (const dir of dirs) {
    replaceFile(fileOf(dir, "closed"), "");
    const pane = open.find((session) => session.dir === dir)?.pane;
    if (!pane) continue;
    saveScreen(dir, pane);
    tmux(["kill-pane", "-t", pane]);
  }
  return dirs;
}
