import { parse, TomlError } from "smol-toml";
import { messageOf } from "./errors.ts";
import { stat } from "./files.ts";
import { decode } from "./text.ts";
import { readUserBytes } from "./user_text.ts";

/** A TOML file's content, which is empty if there is no file, or what is wrong with it. */
// deno-lint-ignore no-explicit-any
export function loadToml(path: string): { content?: Record<string, any>; fault?: string } {
  const info = stat(path);
  if (!info) return { content: {} };
  if (!info.isFile) return { fault: "is not a regular file" };
  try {
    return { content: parse(decode(readUserBytes(path, "it")), { integersAsBigInt: "asNeeded" }) };
  } catch (error) {
    // The parser's own message quotes the lines around the fault, and those may hold a key.
    if (error instanceof TomlError) return { fault: `is not valid UTF-8 TOML at line ${error.line}` };
    return { fault: `is unreadable: ${messageOf(error)}` };
  }
}
