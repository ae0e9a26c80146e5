import { DelegateError, messageOf } from "../../system/errors.ts";
import type { Invocation } from "../../system/invocation.ts";
import { quote } from "../../system/text.ts";
import { decodeLossily, readUserBytes } from "../../system/user_text.ts";
import { MAX_DOCUMENT_BYTES } from "./documents.ts";
import { ScriptError, withExitCode } from "./exit_codes.ts";
import { compact, memberOf } from "./json_text.ts";
import { positionals } from "./script.ts";

const UNREADABLE = 3;
const INVALID = 4;
const NOT_AN_OBJECT = 5;

function select(json: string, keys: string[]): string {
  let value = json.trim();
  for (const key of keys) {
    if (value === "null") break;
    if (value[0] !== "{") {
      throw new ScriptError(`cannot read ${quote(key)} of a value that is no object`, NOT_AN_OBJECT);
    }
    value = memberOf(value, key) ?? "null";
  }
  return value[0] === '"' ? JSON.parse(value) : compact(value);
}

/** `read-json`: one value from a JSON file or stdin. */
export function readJsonScript(invocation: Invocation): string {
  const [path, file] = positionals(invocation, "path [file]");
  if (path !== "." && !/^(\.[\w-]+)+$/.test(path)) {
    throw new DelegateError(`invalid path ${quote(path)}: use . or .key.key, with no array access`);
  }
  const json = decodeLossily(
    withExitCode(UNREADABLE, () => readUserBytes(file || undefined, "the JSON", MAX_DOCUMENT_BYTES)),
  );
  try {
    JSON.parse(json);
    return select(json, path.split(".").filter(Boolean));
  } catch (error) {
    throw error instanceof DelegateError
      ? error
      : new ScriptError(`cannot read the JSON: ${messageOf(error)}`, INVALID);
  }
}
