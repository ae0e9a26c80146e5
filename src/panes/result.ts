import type { Context } from "../system/context.ts";
import { decodeLossily, readUserBytes } from "../system/user_text.ts";
import { readPane } from "./screen.ts";
import {
  fileOf,
  type PaneState,
  SCREEN_LINES,
  sessionAt,
  sessionDirNamed,
  type SessionFile,
  stateOf,
  timeOf,
} from "./session.ts";
import { unlessGone } from "./tmux.ts";

interface Output {
  /** Null if the task left nothing. */
  source: SessionFile | "screen" | null;
  text: string;
}

/** What a worker has to show for its last task. */
export interface PaneResult extends PaneState, Output {
  dir: string;
}

/** `output.md`, else the last answer, else the screen. What an earlier task left is never passed off as new. */
function readOutput(dir: string, pane?: string): Output {
  const since = timeOf(dir, "task") ?? 0;
  const fromFile = (source: SessionFile): Output | undefined => {
    if ((timeOf(dir, source) ?? -1) < since) return undefined;
    const text = decodeLossily(readUserBytes(fileOf(dir, source), source));
    return text.trim() ? { source, text } : undefined;
  };
  const fromPane = (): Output | undefined =>
    pane ? unlessGone(() => ({ source: "screen", text: readPane(pane, SCREEN_LINES) })) : undefined;
  return fromFile("output.md") ?? fromFile("answer.md") ?? fromPane() ?? fromFile("screen.txt") ??
    { source: null, text: "" };
}

/** The result of the session that is named by its directory or its pane. */
export function paneResult(name: string, context: Context): PaneResult {
  const dir = sessionDirNamed(name, context);
  const session = sessionAt(dir);
  return { dir, ...stateOf(dir, Boolean(session)), ...readOutput(dir, session?.pane) };
}
