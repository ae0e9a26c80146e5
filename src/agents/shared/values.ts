// Takes values out of a CLI's JSON, which may have any shape.
import type { RawEvent } from "../events.ts";

/** The first of the values that is a non-empty string. */
export function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

/** The first of the values that is a number. */
export function firstNumber(...values: unknown[]): number | undefined {
  return values.find((value): value is number => Number.isFinite(value));
}

/** The objects in what should be a list of them. */
export function objectsIn(list: unknown): RawEvent[] {
  return Array.isArray(list) ? list.filter((item) => item && typeof item === "object") : [];
}

/** The sum of those values that are numbers; null if none is. */
export function sum(...values: unknown[]): number | null {
  const numbers = values.filter((value): value is number => Number.isFinite(value));
  return numbers.length ? numbers.reduce((total, value) => total + value) : null;
}
