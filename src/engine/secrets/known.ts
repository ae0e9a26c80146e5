// The secret values that a run could come across: those in the environment, and in files.
import {
  cliLogins,
  projectFileKind,
  registryLogins,
  settingsPlaces,
  tokenFiles,
} from "../../confine/credential_places.ts";
import { secretsInSettings, settingsText } from "../../confine/masks.ts";
import { placeFinder } from "../../confine/places.ts";
import { isSecretVariable } from "../../confine/secret_names.ts";
import type { Env } from "../../system/context.ts";
import { tryStat } from "../../system/readable.ts";
import { parseJson } from "../../system/text.ts";

/** A larger file is a database or a history, in which much only looks like a secret. */
const MAX_FILE_BYTES = 2 ** 17;

const STAND_IN_WORD =
  /^(change|me|this|it|replace|your|my|here|not|no|a|real|dummy|fake|mock|test|example|sample|placeholder|default|local|dev|development|insecure|api|key|token|secret|password|pass|sk|x+|\d{1,3})$/i;
const WORD_OR_NUMBER = /^([A-Z]?[a-z]{1,12}|[A-Z]{1,12}|[\d.]{1,11}|(.)\2+)$/;
const REFERENCE = /^(\$[{(]|\$[A-Z_]+$|<.*>$|(~|\.\.?)\/|-----)/;

/** Whether masking a value would hide ordinary text: it is short, a word, a stand-in, a reference or a path. */
function isOrdinary(value: string): boolean {
  return value.length < (/\d/.test(value) ? 6 : 8) || WORD_OR_NUMBER.test(value) || REFERENCE.test(value) ||
    value.split(/[-_. ]/).every((word) => STAND_IN_WORD.test(word)) ||
    value.startsWith("/") && tryStat(value) !== undefined;
}

/** The parts of a value that a program may print: with no comment, escape or scheme, and line by line. A byte that is not UTF-8 splits it too. */
function formsOf(written: string): string[] {
  return [
    written,
    written.replace(/\s#.*/, ""),
    written.replace(/\\\r?\n[ \t]*/g, ""),
    parseJson(`"${written}"`) ?? "",
  ]
    .flatMap((
      value,
    ) => [...value.split(/\\?\r?\n|\ufffd/), ...value.match(/(?<=\b(?:Bearer|Basic) )\S+/gi) ?? []])
    .map((line) => line.trim());
}

function worthMasking(values: string[]): string[] {
  return [...new Set(values.flatMap(formsOf))].filter((value) => !isOrdinary(value));
}

function secretsOfVariable([name, value = ""]: [string, string | undefined]): string[] {
  if (!isSecretVariable(name, value)) return [];
  const parts = secretsInSettings(value);
  // The rest of a URL is no secret, and says what went wrong.
  return value.includes("://") && parts.length ? parts : [value, ...parts];
}

function secretsOfFile(path: string): string[] {
  const text = settingsText(path, MAX_FILE_BYTES);
  if (!text || text.includes("\0")) return [];
  if (/(token|\.key)$/.test(path) && /^\S+\s*$/.test(text)) return [text];
  if (path.endsWith("netrc")) return text.match(/(?<=\bpassword\s+)\S+/g) ?? [];
  if (path.endsWith("pgpass")) return text.split("\n").map((line) => line.split(":").slice(4).join(":"));
  return secretsInSettings(text);
}

/** The secrets in the environment, and in the user's token files. */
export function secretsOfUser(env: Env): string[] {
  const files = placeFinder(env)([
    ...tokenFiles(),
    ...registryLogins(),
    ...settingsPlaces().map(({ place }) => place),
    ...Object.values(cliLogins()).flat(),
  ]);
  return worthMasking([...Object.entries(env).flatMap(secretsOfVariable), ...files.flatMap(secretsOfFile)]);
}

/** The secrets in those of `paths` that are named like a `.env` file or a key. */
export function secretsOfProject(paths: string[]): string[] {
  return worthMasking([...new Set(paths)].filter(projectFileKind).flatMap(secretsOfFile));
}
