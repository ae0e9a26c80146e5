import { listRuns } from "../../../store/read.ts";
import { UserError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { hanging } from "../../../system/layout.ts";
import { dirname } from "../../../system/path.ts";
import { currentPlace, findRun } from "../../../runs/find.ts";
import type { Call, Help, Reply } from "../command.ts";
import { type Cleaning, cleanPlace } from "../../../runs/clean.ts";

export const help: Help = {
  usage: "[RUN... [--discard] | --all]",
  about: "Removes the logs, patches, snapshots and worktrees of this repository's finished\n" +
    "runs, which can then no longer be undone. Their records stay, and so does all\n" +
    "work that is not in the checkout.",
  example: "delegate clean last --discard",
};

export const flags: FlagTable = {
  all: { help: "Clean the runs of every repository" },
  discard: { help: "Also throw away the named runs' unapplied work and their worktrees" },
};

const MAX_LISTED = 10;

function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(bytes || 1) / 3));
  return power ? `${(bytes / 1000 ** power).toFixed(1)} ${" kMG"[power]}B` : `${bytes} bytes`;
}

function describe({ freedBytes, cleaned, kept }: Cleaning): string {
  const lines = [...kept].slice(0, MAX_LISTED).map(([id, what]) => hanging(`  ${id}  `, what));
  if (kept.size > MAX_LISTED) lines.push(`  and ${kept.size - MAX_LISTED} more\n`);
  return `Freed ${formatBytes(freedBytes)} from ${cleaned.size} run${cleaned.size === 1 ? "" : "s"}.\n` +
    (kept.size
      ? `Kept:\n${lines.join("")}To throw a finished run's work away: delegate clean RUN --discard\n`
      : "");
}

/** Removes the files of finished runs. */
export async function run({ words, flags }: Call): Promise<Reply> {
  if (flags.discard && !words.length) {
    throw new UserError("--discard needs the runs whose work may go: try delegate clean last --discard");
  }
  if (flags.all && words.length) throw new UserError("name runs or pass --all, not both");
  const named = await Promise.all(words.map(findRun));
  const live = named.find(({ record }) => record.status === "running");
  if (live) throw new UserError(`run ${live.id} is still running: use delegate cancel ${live.id} first`);
  const entries = listRuns(flags.all || words.length ? undefined : await currentPlace());
  // A batch's work is in its tasks' runs too.
  const tasks = named.flatMap(({ record }) => record.tasks ?? []).flatMap(({ runId }) => runId ?? []);
  const job: Cleaning = {
    chosen: new Set([...(words.length ? named : entries).map(({ id }) => id), ...tasks]),
    discard: Boolean(flags.discard),
    freedBytes: 0,
    cleaned: new Set(),
    kept: new Map(),
  };
  for (const place of Map.groupBy(entries, ({ dir }) => dirname(dir)).values()) await cleanPlace(place, job);
  const kept = Array.from(job.kept, ([id, what]) => ({ id, what }));
  return { value: { freedBytes: job.freedBytes, cleaned: [...job.cleaned], kept }, text: describe(job) };
}
