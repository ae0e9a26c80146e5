// When a usage limit of Codex's ends. Its events give that only in words, to the minute, and not always.
import { isoTime } from "../../system/calendar.ts";
import type { Context } from "../../system/context.ts";
import { lastOfRollout } from "./rollout.ts";

const WINDOW = /"used_percent":([\d.]+),[^{}]*"resets_at":(\d+)/g;
const TRY_AGAIN = /try again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i;

/** The latest reset among the windows that are used up, as the response's headers last gave them. */
function fromRollout(thread: string | undefined, context: Context): number {
  const last = lastOfRollout(thread, context).findLast((line) => line.includes('"rate_limits":{')) ?? "";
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
  return [fromRollout(thread, context), fromMessage(message)].filter((time) => time > Date.now()).map(
    isoTime,
  )[0];
}
