// Reads the files that a CLI will read. It has our rights, so a file that we may not read has no effect on it.
import { bestEffort, DelegateError, messageOf, systemCode } from "../../system/errors.ts";
import { listNames, readJson, readText, stat } from "../../system/files.ts";
import { parseJson } from "../../system/text.ts";
import type { RawEvent } from "../events.ts";

export function visibleFile(path: string): Deno.FileInfo | undefined {
  return bestEffort(() => stat(path));
}

export function visibleNames(directory: string): string[] {
  return bestEffort(() => listNames(directory)) ?? [];
}

export function readableText(path: string): string | undefined {
  return bestEffort(() => readText(path));
}

export function readableJson(path: string): RawEvent | undefined {
  return bestEffort(() => readJson(path));
}

/** The value of a JSON file that may have comments. Only a file that has any loads the parser. */
export async function readableJsonc(path: string): Promise<RawEvent | undefined> {
  const text = readableText(path);
  return text ? parseJson(text) ?? (await import("jsonc-parser")).parse(text) : undefined;
}

/** A TOML file's content: empty if it is missing, undefined if it is invalid. Only this loads the parser. */
export async function readableToml(path: string): Promise<RawEvent | undefined> {
  const { loadToml } = await import("../../system/toml.ts");
  return bestEffort(() => loadToml(path).content);
}

/** The user's own settings, whose restrictions we pass on. A worker must not start without them. */
export function userSettings(path: string): RawEvent | undefined {
  try {
    return readJson(path);
  } catch (error) {
    if (!systemCode(error)) throw error;
    throw new DelegateError(
      `cannot read the rules in ${path}: make it readable, or move it (${messageOf(error)})`,
      "storage",
    );
  }
}
