import { agentNamed, agents } from "../../../agents/table.ts";
import { look } from "../../../panes/screen.ts";
import { sessionAt, stateOf } from "../../../panes/session.ts";
import { taskTimeout } from "../../../panes/spawn.ts";
import { PaneError } from "../../../panes/tmux.ts";
import { Referee } from "../../../panes/verdicts.ts";
import { watch } from "../../../panes/watch.ts";
import { stat } from "../../../system/files.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { resolve } from "../../../system/path.ts";
import { quote } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage, parseSeconds, timeoutFlag } from "./shared.ts";

export const help: Help = {
  usage: "<main_pane> <dir> [poll=1]",
  about: "Submits [AI_DONE] <dir> to the main pane once <dir>/done is a file, or\n" +
    "[AI_FAILED] <dir> if the worker's pane ends or the deadline passes. spawn and\n" +
    "run start it by themselves. poll is the seconds between looks at the panes.",
  example: 'delegate pane watch "$TMUX_PANE" /tmp/report',
};

export const flags: FlagTable = {
  timeout: timeoutFlag,
  worker: { value: "PANE", help: "Go on after each notice, for as long as this pane lives" },
  agent: { value: "NAME", help: "The CLI whose turn-end hook reports to the directory" },
};

/** Watches a directory. Exits 0 if the last task was done. */
export async function run({ words, flags }: Call): Promise<Reply> {
  const usage = checkUsage("watch", help, words, 2);
  if (usage) return usage;
  const [main, dir] = [look(words[0]).pane, resolve(words[1])];
  if (!stat(dir)?.isDirectory) throw new PaneError(`${quote(dir)} is not a directory: name one that exists`);
  const pollMs = Math.max(50, parseSeconds(words[2] || "1", "poll"));
  const cli = flags.agent ? agentNamed(agents, String(flags.agent), "--agent").interactive : undefined;
  const worker = flags.worker ? String(flags.worker) : sessionAt(dir)?.pane;
  const referee = new Referee(dir, taskTimeout(flags.timeout), worker, cli);
  const verdict = await watch(referee, { main, pollMs, stay: Boolean(flags.worker) });
  if (verdict === "AI_DONE") return { value: { dir, state: "done" }, text: "" };
  throw new PaneError(`${dir} was not done: ${stateOf(dir, false).reason ?? "the session was closed"}`);
}
