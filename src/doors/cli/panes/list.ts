import { listPanes } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { printable } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";

export const help: Help = {
  usage: "",
  about: "Lists the sessions that you have not closed: pane, state, CLI and directory.",
  example: "delegate pane list --json",
};

export const flags = {} satisfies FlagTable;

/** Lists sessions. */
export function run({ invocation }: Call): Reply {
  const value = listPanes(invocation);
  const rows = value.map(({ pane, state, agent, dir }) =>
    `${(pane ?? "-").padEnd(5)} ${state.padEnd(8)} ${(agent ?? "-").padEnd(9)} ${dir}\n`
  );
  return { value, text: printable(rows.join("")) || "No sessions. `delegate pane run` starts one.\n" };
}
