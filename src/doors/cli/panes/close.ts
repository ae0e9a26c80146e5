import { fileOf, openSessions, saveScreen, sessionDirNamed } from "../../../panes/session.ts";
import { tmux } from "../../../panes/tmux.ts";
import { replaceFile } from "../../../system/files.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage } from "./shared.ts";

export const help: Help = {
  usage: "<dir|pane>...",
  about: "Ends each session's pane and watcher, with no notice. Its directory stays, so\n" +
    "that the result can still be read.",
  example: "delegate pane close %3",
};

export const flags: FlagTable = {};

/** Closes sessions. Only a pane that we opened for the session is ended, whatever its directory says. */
export function run({ words }: Call): Reply {
  const usage = checkUsage("close", help, words, 1);
  if (usage) return usage;
  const open = openSessions();
  const dirs = [...new Set(words.map(sessionDirNamed))];
  for (const dir of dirs) {
    replaceFile(fileOf(dir, "closed"), "");
    const pane = open.find((session) => session.dir === dir)?.pane;
    if (!pane) continue;
    saveScreen(dir, pane);
    tmux(["kill-pane", "-t", pane]);
  }
  return { value: { closed: dirs }, text: "" };
}
