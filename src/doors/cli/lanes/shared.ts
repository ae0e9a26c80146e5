import type { ConfigChange, ConfigText } from "../../../mod.ts";
import type { Context } from "../../../system/context.ts";
import { existingDirectory } from "../../../system/files.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { printable } from "../../../system/text.ts";
import { readUserText } from "../../../system/user_text.ts";
import type { Reply } from "../command.ts";

export const repoFlags = {
  cd: { value: "DIR", help: "The repository. Default: the current one." },
} satisfies FlagTable;

export const scopeFlags = {
  project: { help: "The repository's file, not your own." },
  ...repoFlags,
} satisfies FlagTable;

/** The caller's context, moved to the directory that the flag `label` names. */
export function contextIn(
  directory: string | undefined,
  { cwd, env }: Context,
  label: string = "--cd",
): Context {
  return { cwd: existingDirectory(cwd, directory ?? ".", label), env };
}

/** A config file that the user named. */
export function readConfigText(path: string): ConfigText {
  return { path, text: readUserText(path, "the config") };
}

/** Says what was `done` to a file, and whether it still needs to be trusted. */
export function changeReply(done: string, { path, trusted }: ConfigChange): Reply {
  const advice = trusted ? "" : "The file is not trusted. Read it, then: delegate lanes trust\n";
  return { value: { ok: true, path, trusted }, text: printable(`${done} in ${path}\n${advice}`) };
}
