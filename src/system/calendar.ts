export const DAY_MS = 86_400_000;

/** A time on the local clock, as `YYYY-MM-DDTHH:MM:SS`. */
export function localTime(time: string | number = Date.now()): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}

/** A time in milliseconds as an ISO text; undefined if it is no time. */
export function isoTime(ms: number): string | undefined {
  return new Date(ms).toJSON() ?? undefined;
}
