// Codex's usage limits. Its events give a reset only in words, to the minute, and not always.
import { isoTime } from "../../system/calendar.ts";
import type { QuotaWindow } from "../events.ts";

const WINDOW = /"used_percent":([\d.]+),"window_minutes":(\w+),"resets_at":(\w+)/g;
const TRY_AGAIN = /try again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i;

function spanOf(minutes: number): string {
  return !minutes ? "limit" : minutes % 1440 ? `${Math.round(minutes / 60)}h` : `${minutes / 1440}d`;
}

/** The windows as a response's headers last gave them, from the lines of a thread's file. */
export function windowsIn(rollout: string[]): QuotaWindow[] {
  const last = rollout.findLast((line) => line.includes('"used_percent":')) ?? "";
  return Array.from(last.matchAll(WINDOW), ([, used, minutes, seconds]) => ({
    name: spanOf(Number(minutes)),
    usedPercent: Number(used),
    resetsAt: isoTime(Number(seconds) * 1000),
  }));
}

/** The end of the minute that the message names, in local time. */
function fromMessage(message: string): number {
  const [, day, year, time] = TRY_AGAIN.exec(message) ?? [];
  return time ? Date.parse(`${day ? day + year : new Date().toDateString()} ${time}`) + 59_000 : NaN;
}

/** When the limit that `message` reports ends, if Codex tells: with the last of the windows that are used up. */
export function resetTime(message: string, windows: QuotaWindow[]): string | undefined {
  const ends = windows.flatMap(({ usedPercent, resetsAt }) =>
    usedPercent >= 100 && resetsAt ? Date.parse(resetsAt) : []
  );
  return [Math.max(...ends), fromMessage(message)].filter((time) => time > Date.now()).map(isoTime)[0];
}
