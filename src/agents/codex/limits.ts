// When a usage limit of Codex's ends. Its events give that only in words, to the minute, and not always.
import { isoTime } from "../../system/calendar.ts";
import { codexHome } from "../../system/codex_home.ts";
import type { Context } from "../../system/context.ts";
import { bestEffort } from "../../system/errors.ts";
import { listNames, readRange } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { decode } from "../../system/text.ts";

const TAIL_BYTES = 262_144;
const WINDOW = /"used_percent":([\d.]+),[^{}]*"resets_at":(\d+)/g;
const TRY_AGAIN = /try again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i;

/** A thread's file lies in a folder for the day on which it began, so the newest are searched first. */
function findRollout(dir: string, thread: string): string | undefined {
  for (const name of listNames(dir).sort().reverse()) {
    const path = join(dir, name);
    const found = /^\d+$/.test(name) ? findRollout(path, thread) : name.endsWith(`-${thread}.jsonl`) && path;
    if (found) return found;
  }
}

/** The latest reset among the windows that are used up, as the response's headers last gave them. */
function fromRollout(thread: string, context: Context): number {
  const path = findRollout(join(codexHome(context), "sessions"), thread);
  if (!path) return NaN;
  using file = Deno.openSync(path);
  const { size } = file.statSync();
  const last = decode(readRange(file, Math.max(0, size - TAIL_BYTES), size)).split("\n")
    .findLast((line) => line.includes('"rate_limits":{')) ?? "";
  const full = [...last.matchAll(WINDOW)].filter(([, used]) => Number(used) >= 100);
  return Math.max(...full.map(([, , seconds]) => Number(seconds) * 1000));
}

/** The end of the minute that the message names, in local time. */
function fromMessage(message: string): number {
  const [, day, year, time] = TRY_AGAIN.exec(message) ?? [];
  return time ? Date.parse(`${day ? day + year : new Date().toDateString()} ${time}`) + 59_000 : NaN;
}

/** When the limit that `message` reports ends, if Codex tells. */
export function resetTime(message: string, thread: string | undefined, context: Context): string | undefined {
  const saved = thread ? bestEffort(() => fromRollout(thread, context)) : undefined;
  return [saved ?? NaN, fromMessage(message)].filter((time) => time > Date.now()).map(isoTime)[0];
}
