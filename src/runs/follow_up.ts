// The one rule for going on with an earlier session, whichever door asks.
import { findAgent } from "../agents/load.ts";
import type { WorktreePlan } from "../engine/types.ts";
import type { StoredRun } from "../store/read.ts";
import type { RunRecord } from "../store/record.ts";
import type { ResolvedSettings, RunSettings } from "../store/request.ts";
import { lastSessionRun, runsOfSession, sessionBusy } from "../store/sessions.ts";
import type { Context } from "../system/context.ts";
import { DelegateError } from "../system/errors.ts";
import { parseWorker } from "./choose_worker.ts";
import { findRun, rootOf } from "./find.ts";
import { recoverLost } from "./recover.ts";

/** What a new run takes over from an earlier one. Full access and other grants must be asked for each time. */
export type Inheritance = Partial<ResolvedSettings>;

function inheritedAccess({ access }: RunRecord): "read" | "write" {
  return access === "read" ? access : "write";
}

/** The last run that gave the session a turn, whose worktree holds the work of all before it. */
function lastOfSession(run: StoredRun, context: Context): StoredRun {
  const { repo, cwd, agent, sessionId } = run.record;
  return runsOfSession(agent, sessionId!, { ...context, root: repo ?? cwd })
    .find(({ record }) => record.attempts.length || !record.finishedAt) ?? run;
}

/** Everything that a run was asked for, on the worker that answered. Refuses a run that cannot be followed up. */
export async function inheritFromRun(ref: string, context: Context): Promise<Inheritance> {
  const run = await findRun(ref, context);
  const { record } = run;
  const { id, status, sessionId, request } = record;
  if (status === "running") {
    throw new DelegateError(`run ${id} is still running: \`delegate wait ${id}\` first`);
  }
  if (record.partOf && !record.partOf.fingerprint || record.reviewers) {
    throw new DelegateError(
      `run ${id} has no session of its own to go on with: use delegate run --from ${id}`,
    );
  }
  if (record.partOf || !request) {
    throw new DelegateError(
      `run ${id} belongs to a batch: edit the task in its file, and run the file again`,
    );
  }
  if (!sessionId) {
    throw new DelegateError(`run ${id} left no session to resume: start a new run with the whole task`);
  }
  const { record: last } = await recoverLost(lastOfSession(run, context), context);
  if (last.status === "running") throw sessionBusy(sessionId);
  if (request.worktree && !last.changes) {
    throw new DelegateError(
      `the changes of run ${last.id} are unknown: take what you need from ${last.worktree}, and start anew`,
    );
  }
  const answered = [request.fallbacks ?? [], request.escalation ?? []].flat().find((
    { agent, modelName = null },
  ) => agent === record.agent && modelName === record.model);
  let worker = answered ?? request.worker;
  // Format 1 kept only the name that the user gave.
  if (worker.modelName && !worker.model) {
    const named = await parseWorker(worker.modelName, worker.agent);
    worker = { ...named, effort: named.effort ?? worker.effort };
  }
  const { options } = await findAgent(worker.agent, "--agent");
  const isKept = ([name]: [string, unknown]): boolean =>
    !answered && !options?.[name]?.isGrant && !options?.[name]?.access;
  return {
    ...request,
    worker,
    access: inheritedAccess(record),
    agentOptions: Object.fromEntries(Object.entries(request.agentOptions ?? {}).filter(isKept)),
    follows: id,
    session: sessionId,
    // Another vendor's worker would know nothing of the session.
    ...{ fallbacks: undefined, resumeLast: undefined, openNetwork: undefined, plain: undefined },
    // These were for its first turn.
    ...{ sideBySide: undefined, escalation: undefined, images: undefined, review: undefined },
    ...{ from: undefined, buildsOn: undefined },
  };
}

/**
 * For a caller that names a session and repeats its own settings: the session, and what was hidden from its worker.
 * Only with no run on record is the CLI asked for its own last session, which may be the caller's live one.
 */
export async function inheritFromSession(
  agent: string,
  cwd: string,
  { session, keepAccess }: RunSettings,
  context: Context,
): Promise<Inheritance> {
  const previous = session
    ? runsOfSession(agent, session, context).next().value
    : lastSessionRun(agent, Deno.realPathSync(cwd), {
      ...context,
      root: await rootOf({ cwd, env: context.env }),
    });
  if (!previous) return session ? { session } : { resumeLast: true };
  const { record } = previous;
  if (record.status === "running") throw sessionBusy(record.sessionId!);
  const { cleanEnv, keepEnv } = record.request ?? {};
  return {
    session: record.sessionId!,
    cleanEnv,
    keepEnv,
    access: keepAccess ? inheritedAccess(record) : undefined,
  };
}

/** The unapplied work that a follow-up in a worktree goes on with. */
export async function workToContinue(follows: string, context: Context): Promise<WorktreePlan["continues"]> {
  const { dir, record } = lastOfSession(await findRun(follows, context), context);
  return record.applied ? undefined : { dir, worktree: record.worktree };
}
