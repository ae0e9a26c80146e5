import { readRuns, type StoredRun } from "../../../store/read.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { fit } from "../../../system/fit.ts";
import { terminalWidth } from "../../../system/terminal.ts";
import { oneLine } from "../../../system/text.ts";
import { atMost, currentPlace, findRun } from "../../../runs/find.ts";
import type { Call, Help, Reply } from "../command.ts";
import { paintStatus, runReply, runValue } from "../output/reply.ts";

const RECENT = 20;
const PIPED_WIDTH = 160;
const UNITS: [string, number][] = [["d", 86_400_000], ["h", 3_600_000], ["m", 60_000], ["s", 1000]];

export const flags: FlagTable = {
  all: { help: "List every run, of every repository." },
  type: { value: "T", help: "List only runs of this type, such as chore." },
};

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

function table(runs: StoredRun[]): string {
  const widest = (field: "status" | "agent"): number =>
    runs.reduce((most, { record }) => Math.max(most, record[field].length), 0);
  const [statusWidth, agentWidth] = [widest("status"), widest("agent")];
  const width = Deno.stdout.isTerminal() ? terminalWidth() : PIPED_WIDTH;
  return runs.map(({ record: { id, status, startedAt, agent, objective } }) => {
    const rest = fit(
      `${age(startedAt).padStart(3)} ago  ${agent.padEnd(agentWidth)}  ${objective}`,
      width - id.length - statusWidth - 4,
    );
    return `${id}  ${paintStatus(status.padEnd(statusWidth))}  ${rest}\n`;
  }).join("");
}

/** `delegate status`. */
export async function run({ words, flags }: Call): Promise<Reply> {
  if (words.length) return { ...runReply(await findRun(atMost(1, words)[0])), exitCode: 0 };
  const type = (flags.type as string | undefined)?.toLowerCase();
  const runs = readRuns(flags.all ? undefined : await currentPlace())
    .filter(({ record }) => type ? record.type?.toLowerCase() === type : flags.all || !record.partOf).take(
      flags.all ? Infinity : RECENT,
    )
    .toArray();
  return {
    value: runs.map(runValue),
    text: table(runs) ||
      `No ${type ? `${oneLine(type)} ` : ""}runs${flags.all ? "" : " in this repository"} yet.\n`,
  };
}
