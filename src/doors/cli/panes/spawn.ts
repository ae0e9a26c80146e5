import { spawnPane, taskTimeout } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { checkUsage, timeoutFlag } from "./shared.ts";

export const help: Help = {
  usage: "<main_pane> [split args...]",
  about: "Opens a pane beside the main one, and starts its watcher. Prints the pane's id\n" +
    "and the session's directory. Arguments after -- go to tmux's split-window.",
  example: 'delegate pane spawn "$TMUX_PANE" -v -l 15',
};

const splitFlags = {
  horizontal: { short: "-h", help: "Split to the right (the default)" },
  vertical: { short: "-v", help: "Split below" },
  before: { short: "-b", help: "Put the new pane to the left, or above" },
  full: { short: "-f", help: "Span the whole window" },
  size: { short: "-l", value: "N", help: "The new pane's size, in cells or as N%" },
  percent: { short: "-p", value: "N", help: "The new pane's size in percent" },
  cd: { short: "-c", value: "DIR", help: "The new pane's directory" },
} satisfies FlagTable;

export const flags = { ...splitFlags, timeout: timeoutFlag } satisfies FlagTable;

/** Opens a session. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const usage = checkUsage("spawn", help, words, 1);
  if (usage) return usage;
  const [main, ...rest] = words;
  const options = (Object.keys(splitFlags) as (keyof typeof splitFlags)[]).flatMap((name) => {
    const [{ short }, value] = [splitFlags[name], flags[name]];
    return value === undefined ? [] : value === true ? [short] : [short, value];
  });
  const { pane, dir } = await spawnPane({
    main,
    script: invocation.script,
    timeoutMs: taskTimeout(flags.timeout, invocation.env),
    splitArgs: () => [...options, ...rest],
  }, invocation);
  return { value: { pane, dir }, text: `${pane}\n${dir}\n` };
}
