import type { Context } from "../system/context.ts";
import { openSessions, type PaneState, sessionDirs, stateOf, timeOf } from "./session.ts";

/** A session. Its pane and its CLI are known only while the pane is open. */
export interface PaneListing extends PaneState {
  pane: string | null;
  agent: string | null;
  dir: string;
}

/** The sessions that the user has not closed. */
export function listPanes({ env }: Context): PaneListing[] {
  const open = new Map(openSessions().map((session) => [session.dir, session]));
  const dirs = [...new Set([...sessionDirs(env), ...open.keys()])].filter((dir) => !timeOf(dir, "closed"));
  return dirs.map((dir) => {
    const session = open.get(dir);
    return {
      pane: session?.pane ?? null,
      agent: session?.agent ?? null,
      dir,
      ...stateOf(dir, Boolean(session)),
    };
  });
}
