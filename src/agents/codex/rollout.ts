// The file in which Codex keeps a thread. It holds what the events leave out.
import { codexHome } from "../../system/codex_home.ts";
import type { Context } from "../../system/context.ts";
import { bestEffort } from "../../system/errors.ts";
import { listNames, readTail } from "../../system/files.ts";
import { join } from "../../system/path.ts";

const TAIL_BYTES = 1024 ** 2;

/** A thread's file lies in a folder for the day on which it began, so the newest are searched first. */
function findRollout(dir: string, thread: string): string | undefined {
  for (const name of listNames(dir).sort().reverse()) {
    const path = join(dir, name);
    const found = /^\d+$/.test(name) ? findRollout(path, thread) : name.endsWith(`-${thread}.jsonl`) && path;
    if (found) return found;
  }
}

/** The last lines of a thread's file; none if we cannot read one. */
export function lastOfRollout(thread: string | undefined, context: Context): string[] {
  return bestEffort(() => {
    const path = thread && findRollout(join(codexHome(context), "sessions"), thread);
    return path ? readTail(path, TAIL_BYTES).text.split("\n") : [];
  }) ?? [];
}

/** The lines that hold what tools have answered since a time. */
export function toolOutputSince(time: number, lines: string[]): string {
  const isRecent = (line: string): boolean =>
    Date.parse(/^\{"timestamp":"([^"]+)"/.exec(line)?.[1] ?? "") >= time;
  return lines.filter((line) => line.includes('_call_output"') && isRecent(line)).join("\n");
}
