import { DelegateError } from "./errors.ts";
import { quote } from "./text.ts";

/** The longest delay that a timer takes. */
const MAX_SECONDS = Math.floor(2 ** 31 / 1000);

/** Milliseconds from text such as `90s` or `1h30m`; `label` names its source in the error. */
export function parseDuration(text: string, label: string): number {
  const [, hours = 0, minutes = 0, seconds = 0] =
    /^(?:(\d{1,9})h)?(?:(\d{1,9})m)?(?:(\d{1,9})s)?$/.exec(text) ?? [];
  const total = Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
  if (total >= 1 && total <= MAX_SECONDS) return total * 1000;
  throw new DelegateError(
    `invalid ${label} ${quote(text)}: use a duration such as 90s or 1h30m, from 1s to 596h31m23s`,
  );
}

/** A duration in the form that `parseDuration` reads, to the nearest second. */
export function formatDuration(ms: number): string {
  const total = Math.round(ms / 1000);
  const parts = { h: Math.floor(total / 3600), m: Math.floor(total / 60) % 60, s: total % 60 };
  return Object.entries(parts).map(([unit, count]) => count ? count + unit : "").join("") || "0s";
}
