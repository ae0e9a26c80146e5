// Reads the files that a CLI will read. It has our rights, so a file that we may not read has no effect on it.
import { bestEffort, DelegateError, messageOf, systemCode } from "../../system/errors.ts";
import { readJson } from "../../system/files.ts";
import { tryReadText } from "../../system/readable.ts";
import { parseJson } from "../../system/text.ts";
import type { RawEvent } from "../events.ts";

/** The value of a JSON file that may have comments. Only a file that has any loads the parser. */
export async function tryReadJsonc(path: string): Promise<RawEvent | undefined> {
  const text = tryReadText(path);
  return text ? parseJson(text) ?? (await import("jsonc-parser")).parse(text) : undefined;
}

/** A TOML file's content: empty if it is missing, undefined if it is invalid. Only this loads the parser. */
export async function tryReadToml(path: string): Promise<RawEvent | undefined> {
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
