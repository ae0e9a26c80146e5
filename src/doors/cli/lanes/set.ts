import { setLane } from "../../../mod.ts";
import { DelegateError } from "../../../system/errors.ts";
import { quote } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { changeReply, contextIn, scopeFlags } from "./shared.ts";

export const flags = scopeFlags;

export const help: Help = {
  usage: "NAME KEY=VALUE... [OPTIONS]",
  about: "Makes a lane, or changes its dials; KEY= removes one. The file's comments stay.\n" +
    "Keys: implementer, model, effort, timeout, readOnly, and each CLI's own.",
  example: "delegate lanes set tests implementer=codex effort=high timeout=30m",
};

function parseSetting(word: string): [string, string | number | boolean | undefined] {
  const [, key, value] = /^(\w+)=(.*)$/s.exec(word) ?? [];
  if (!key) throw new DelegateError(`${quote(word)} is no setting: write KEY=VALUE, such as model=opus`);
  return [
    key === "agent" ? "implementer" : key,
    /^(true|false)$/i.test(value)
      ? /^t/i.test(value)
      : key === "rounds" && value
      ? Number(value)
      : value || undefined,
  ];
}

/** `delegate lanes set`. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words: [name, ...words], flags, invocation } = call;
  if (!words.length) throw new DelegateError(`give a name and its dials, as in: ${help.example}`);
  const scope = flags.project ? "project" : "global";
  return changeReply(
    `Set ${name}`,
    await setLane(name, words.map(parseSetting), scope, contextIn(flags.cd, invocation)),
  );
}
