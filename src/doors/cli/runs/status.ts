import { get, list, type Run } from "../../../mod.ts";
import { fit } from "../../../system/fit.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { terminalSize } from "../../../system/terminal.ts";
import { oneLine } from "../../../system/text.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { paintStatus, runReply } from "../output/reply.ts";
import { warn } from "../output/wrap.ts";

const RECENT = 20;
const PIPED_WIDTH = 160;
const UNITS: [string, number][] = [["d", 86_400_000], ["h", 3_600_000], ["m", 60_000], ["s", 1000]];

export const flags = {
  all: { help: "List every run, of every repository." },
  type: { value: "T", help: "List only runs of this type, such as chore." },
} satisfies FlagTable;

export const help: Help = {
  usage: "[RUN] [OPTIONS]",
  about: `Shows one run, or lists this repository's last ${RECENT}, newest first.`,
  example: "delegate status last",
};

function age(startedAt: string): string {
  const ms = Math.max(0, Date.now() - Date.parse(startedAt));
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? UNITS[3];
  return `${Math.floor(ms / size)}${unit}`;
}

function table(runs: Run[]): string {
  const widest = (field: "status" | "agent"): number =>
    runs.reduce((most, run) => Math.max(most, run[field].length), 0);
  const [statusWidth, agentWidth] = [widest("status"), widest("agent")];
  const width = Deno.stdout.isTerminal() ? terminalSize().columns : PIPED_WIDTH;
  // A follow-up in the same worktree carries the work of the runs before it.
  const awaitsApply = ({ id, applied, branch, changes, access, worktree }: Run): boolean =>
    !applied && !branch && Boolean(changes?.length) && access !== "read" &&
    !(worktree && runs.some((run) => run.id > id && run.worktree === worktree));
  return runs.map((run) => {
    const { id, status, startedAt, agent, name, objective } = run;
    const marks = `${awaitsApply(run) ? "[to apply] " : ""}${name ? `${name}: ` : ""}`;
    const rest = fit(
      `${age(startedAt).padStart(3)} ago  ${agent.padEnd(agentWidth)}  ${marks}${objective}`,
      width - id.length - statusWidth - 4,
    );
    return `${id}  ${paintStatus(status.padEnd(statusWidth))}  ${rest}\n`;
  }).join("");
}

/** `delegate status`. */
export async function run({ words, flags: { all, type }, invocation }: Call<typeof flags>): Promise<Reply> {
  if (words.length) return { ...runReply(await get(atMost(1, words)[0], invocation)), exitCode: 0 };
  const limit = all ? Infinity : RECENT;
  const runs = await list({ ...invocation, all, type, limit, onUnreadable: ({ message }) => warn(message) });
  return {
    value: runs,
    text: table(runs) ||
      `No ${type ? `${oneLine(type.toLowerCase())} ` : ""}runs${all ? "" : " in this repository"} yet.\n`,
  };
}
