import { readRuns, type StoredRun } from "../../../store/read.ts";
import type { RunRecord } from "../../../store/record.ts";
import { sessionBusy } from "../../../store/sessions.ts";
import { UserError } from "../../../system/errors.ts";
import { findRun } from "../../../runs/find.ts";
import type { Call, Help, Reply } from "../command.ts";
import { withBrief } from "./brief.ts";
import { type RunSettings, settingsFrom } from "../../../runs/resolve.ts";
import { start } from "./start.ts";

export { turnFlags as flags } from "../../../runs/resolve.ts";

export const help: Help = {
  usage: "RUN [TEXT] [-] [OPTIONS]",
  about:
    "Sends more to a run's worker, in the same session and with the same settings.\nFull access must be asked for again.",
  example: 'delegate followup last "also update the changelog"',
};

/** The settings of a run, on the worker that answered. */
function settingsOf({ settings, cwd, access, type, agent, model }: RunRecord): RunSettings {
  const { lane, agent: first } = (settings ?? {}) as Partial<RunSettings>;
  return {
    ...settings,
    lane: first === agent ? lane : undefined,
    cwd,
    access,
    type: type ?? undefined,
    agent,
    model: model ?? agent,
  };
}

/** The last run that gave the session a turn, whose worktree holds the work of all before it. */
function lastOfSession(run: StoredRun): StoredRun {
  const { repo, cwd, agent, sessionId } = run.record;
  return readRuns(repo ?? cwd).find(({ record }) =>
    record.agent === agent && record.sessionId === sessionId && (record.attempts.length || !record.finishedAt)
  ) ?? run;
}

/** `delegate followup`. */
export async function run(call: Call): Promise<Reply> {
  const [ref, ...words] = call.words;
  const named = await findRun(ref);
  const { id, sessionId, status } = named.record;
  if (status === "running") throw new UserError(`run ${id} is still running: \`delegate wait ${id}\` first`);
  if (named.record.partOf || named.record.tasks) {
    throw new UserError(`run ${id} belongs to a batch: edit the task in its file, and run the file again`);
  }
  if (!sessionId) {
    throw new UserError(`run ${id} left no session to resume: start a new run with the whole task`);
  }
  const { dir, record: last } = lastOfSession(named);
  if (last.status === "running") throw sessionBusy(sessionId);
  const settings = await settingsFrom(call.flags, settingsOf(named.record));
  if (settings.worktree && !last.changes) {
    throw new UserError(
      `the changes of run ${last.id} are unknown: take what you need from ${last.worktree}, and start anew`,
    );
  }
  const worktree = last.applied ? {} : { continues: { dir, worktree: last.worktree } };
  const follows = { id, session: sessionId };
  return await withBrief(words, call.flags, (brief) => start({ settings, brief, follows, worktree }, call));
}
