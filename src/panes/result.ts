import { attempt } from "../system/errors.ts";
import { decodeLossily, readUserBytes } from "../system/user_text.ts";
import { readPane } from "./screen.ts";
import { fileOf, SCREEN_LINES, type SessionFile, timeOf } from "./session.ts";

/** What a worker has to show for its last task. */
export interface Result {
  source: SessionFile | "screen";
  text: string;
}

/** `output.md`, else the last answer, else the screen. What an earlier task left is never passed off as new. */
export function readResult(dir: string, pane?: string): Result | undefined {
  const since = timeOf(dir, "task") ?? 0;
  const fromFile = (source: SessionFile): Result | undefined => {
    if ((timeOf(dir, source) ?? -1) < since) return undefined;
    const text = decodeLossily(readUserBytes(fileOf(dir, source), source));
    return text.trim() ? { source, text } : undefined;
  };
  const fromPane = (): Result | undefined =>
    pane ? attempt(() => ({ source: "screen", text: readPane(pane, SCREEN_LINES) })) : undefined;
  return fromFile("output.md") ?? fromFile("answer.md") ?? fromPane() ?? fromFile("screen.txt");
}
