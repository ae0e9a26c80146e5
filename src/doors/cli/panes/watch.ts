import { taskTimeout, watchPane } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage, parseSeconds, timeoutFlag } from "./shared.ts";

export const help: Help = {
  usage: "<main_pane> <dir> [poll=1]",
  about: "Submits [AI_DONE] <dir> to the main pane once <dir>/done is a file, or\n" +
    "[AI_FAILED] <dir> if the worker's pane ends or the deadline passes. spawn and\n" +
    "run start it by themselves. poll is the seconds between looks at the panes.",
  example: 'delegate pane watch "$TMUX_PANE" /tmp/report',
};

export const flags = {
  timeout: timeoutFlag,
  worker: { value: "PANE", help: "Go on after each notice, for as long as this pane lives" },
  agent: { value: "NAME", help: "The CLI whose turn-end hook reports to the directory" },
} satisfies FlagTable;

/** Watches a directory. Exits 0 if the last task was done. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const usage = checkUsage("watch", help, words, 2);
  if (usage) return usage;
  const dir = await watchPane({
    main: words[0],
    dir: words[1],
    pollMs: Math.max(50, parseSeconds(words[2] || "1", "poll")),
    timeoutMs: taskTimeout(flags.timeout, invocation.env),
    worker: flags.worker,
    agent: flags.agent,
  }, invocation);
  return { value: { dir, state: "done" }, text: "" };
}
