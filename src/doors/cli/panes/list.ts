import { openSessions, sessionDirs, stateOf, timeOf } from "../../../panes/session.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { printable } from "../../../system/text.ts";
import type { Help, Reply } from "../command.ts";

export const help: Help = {
  usage: "",
  about: "Lists the sessions that you have not closed: pane, state, CLI and directory.",
  example: "delegate pane list --json",
};

export const flags: FlagTable = {};

/** Lists sessions. */
export function run(): Reply {
  const open = new Map(openSessions().map((session) => [session.dir, session]));
  const value = [...new Set([...sessionDirs(), ...open.keys()])].filter((dir) => !timeOf(dir, "closed")).map(
    (dir) => {
      const session = open.get(dir);
      return {
        pane: session?.pane ?? null,
        agent: session?.agent ?? null,
        dir,
        ...stateOf(dir, Boolean(session)),
      };
    },
  );
  const rows = value.map(({ pane, state, agent, dir }) =>
    `${(pane ?? "-").padEnd(5)} ${state.padEnd(8)} ${(agent ?? "-").padEnd(9)} ${dir}\n`
  );
  return { value, text: printable(rows.join("")) || "No sessions. `delegate pane run` starts one.\n" };
}
