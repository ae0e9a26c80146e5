import { isTrusted, readConfigFile } from "../../../config/lanes/files.ts";
import { parseConfig } from "../../../config/lanes/schema.ts";
import { edited, writeConfig } from "../../../config/lanes/write.ts";
import { UserError } from "../../../system/errors.ts";
import type { FlagValues } from "../../../system/flags.ts";
import { printable, quote } from "../../../system/text.ts";
import { rootOf, scopeOf } from "./shared.ts";
import type { Call, Help, Reply } from "../command.ts";

export { scopeFlags as flags } from "./shared.ts";

export const help: Help = {
  usage: "NAME KEY=VALUE... [OPTIONS]",
  about: "Makes a lane, or changes its dials; KEY= removes one. The file's comments stay.\n" +
    "Keys: implementer, model, effort, timeout, readOnly, and each CLI's own.",
  example: "delegate lanes set tests implementer=codex effort=high timeout=30m",
};

/** Changes one scope's file. A project's stays trusted only if it was: the rest of it may be someone else's. */
export async function changeConfig(
  flags: FlagValues,
  done: string,
  change: (text: string | undefined, lanes: string[]) => string,
): Promise<Reply> {
  const file = readConfigFile(scopeOf(flags), await rootOf(flags.cd));
  const lanes = file.text === undefined ? [] : [...parseConfig(file.path, file.text).lanes.keys()];
  const trusted = file.text === undefined || await isTrusted(file);
  await writeConfig(file, change(file.text, lanes), trusted);
  const advice = trusted ? "" : "The file is not trusted. Read it, then: delegate lanes trust\n";
  return {
    value: { ok: true, path: file.path, trusted },
    text: printable(`${done} in ${file.path}\n${advice}`),
  };
}

function parseDial(word: string): [string, string | boolean | undefined] {
  const [, key, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
  if (!key) throw new UserError(`${quote(word)} is no setting: write KEY=VALUE, such as model=opus`);
  return [
    key === "agent" ? "implementer" : key,
    /^(true|false)$/i.test(value) ? /^t/i.test(value) : value || undefined,
  ];
}

/** `delegate lanes set`. */
export function run({ words: [name, ...words], flags }: Call): Promise<Reply> {
  if (!words.length) throw new UserError(`give a name and its dials, as in: ${help.example}`);
  const dials = words.map(parseDial);
  return changeConfig(
    flags,
    `Set ${name}`,
    (before) => dials.reduce((text, [key, value]) => edited(text, ["lanes", name, key], value), before)!,
  );
}
