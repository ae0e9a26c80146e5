// Runs a resolved request in this process.
import { findAgent } from "../agents/load.ts";
import type { Agent } from "../agents/types.ts";
import { runWorker } from "../engine/run_worker.ts";
import { workerSettings } from "../engine/settings.ts";
import type { Assignment, Outcome, WorkerJob, WorktreePlan } from "../engine/types.ts";
import type { ResolvedRequest, ResolvedSettings, Worker } from "../store/request.ts";
import { type Context, tempDir } from "../system/context.ts";
import { parseDuration } from "../system/duration.ts";
import { makeScratchDir } from "../system/files.ts";
import { workToContinue } from "./follow_up.ts";
import { workerPrompt } from "./prompt.ts";
import { checkRequest } from "./resolve.ts";
import { readImage } from "./images.ts";
import type { RunOptions } from "./options.ts";
import { findRun } from "./find.ts";

/** The variables that any program needs, which `cleanEnv` leaves. */
export const BASIC_VARIABLES: string[] = ("PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TERM TMPDIR " +
  "SystemRoot SystemDrive USERPROFILE APPDATA LOCALAPPDATA TEMP TMP PATHEXT COMSPEC").split(" ");

/** A worktree's set-up. One from a config is confined, and is only for a worktree with no dependencies. */
export function setupFor(
  { setup, defaultSetup }: Pick<ResolvedSettings, "setup" | "defaultSetup">,
): WorktreePlan {
  return defaultSetup ? { setup: defaultSetup, confinedSetup: true, isSetupOptional: true } : { setup };
}

async function jobFor(request: ResolvedRequest, options: RunOptions, context: Context): Promise<WorkerJob> {
  const { task, warnings = [], ...stored } = request;
  const { worker, fallbacks = [], timeout, stallTimeout, follows, keepEnv = [] } = request;
  const { door, notes, objective, partOf, worktreePlan, script, outDir, scratchDir, reportFile } = options;
  const { ownFiles, listsDirtyFiles, extraEnv, moveIfKilled, versionProbe, steerable } = options;
  const assign = async ({ agent: key, model, modelName, effort }: Worker): Promise<Assignment> => {
    const agent: Agent = await findAgent(key, "--agent");
    return { agent, model, modelName, effort, brief: workerPrompt(request, agent, notes) };
  };
  const first = await assign(worker);
  return {
    ...workerSettings(request, { ...context, env: { ...context.env, ...extraEnv } }),
    ...first,
    ...{
      context,
      task,
      script,
      outDir,
      scratchDir,
      reportFile,
      ownFiles,
      listsDirtyFiles,
      extraEnv,
      moveIfKilled,
      versionProbe,
    },
    fallbacks: await Promise.all(fallbacks.map(assign)),
    inheritedNames: request.cleanEnv
      ? [...BASIC_VARIABLES, first.agent.homeVariable ?? [], ...keepEnv].flat()
      : undefined,
    escalation: request.escalation && await assign(request.escalation),
    waitForReset: request.waitForReset,
    images: request.images?.map(readImage),
    steerable,
    chain: request.chain,
    inPlace: request.inPlace,
    verify: request.verify,
    rounds: request.rounds,
    verifyUnsandboxed: request.verifyUnsandboxed,
    allowTestEdits: request.allowTestEdits,
    timeoutMs: timeout ? parseDuration(timeout, "timeout") : undefined,
    stallMs: stallTimeout ? parseDuration(stallTimeout, "stallTimeout") : undefined,
    worktree: request.worktree
      ? {
        ...worktreePlan,
        ...setupFor(request),
        ...follows && { continues: await workToContinue(follows, context) },
        ...request.buildsOn &&
          { continues: { dir: (await findRun(request.buildsOn, context)).dir, worktree: null } },
      }
      : undefined,
    record: {
      ...{ door, objective, partOf, steerable, agent: worker.agent, request: stored },
      ...{ name: request.name ?? null, warnings: [...warnings] },
      model: worker.modelName ?? worker.model ?? null,
      type: request.type?.name ?? null,
      sessionId: request.session ?? null,
      follows: follows ?? null,
    },
  };
}

/**
 * Runs a request to its end in this process, whose other children are ended with the run's. A host that has any
 * uses `start`.
 */
export async function execute(
  request: ResolvedRequest,
  options: RunOptions,
  context: Context,
): Promise<Outcome> {
  await checkRequest(request, context);
  if (request.review) {
    return await (await import("./review/run.ts")).runReview(request, options, context, jobFor);
  }
  if (request.sideBySide) return await (await import("./best_of.ts")).runBestOf(request, options, context);
  using held = new DisposableStack();
  const base = options.worktreePlan?.base;
  if (base) held.use(await (await import("../workspace/worktree/lifecycle.ts")).lockCopy(base, false));
  const { from, type, task, cwd } = request;
  const { objective } = options;
  let { scratchDir } = options;
  const notes = [...options.notes ?? []];
  if (type?.history) {
    scratchDir ??= held.use(makeScratchDir(tempDir(context.env), "delegate-review-")).path;
  }
  const history = type?.history
    ? await (await import("./review/history.ts")).provideHistory(
      objective ?? task,
      { cwd, env: context.env },
      scratchDir!,
      options.worktreePlan?.layers,
    )
    : undefined;
  if (history) notes.push(history.note);
  const handed = from ? await (await import("./handover.ts")).handoverOf(from, context) : "";
  const job = await jobFor({ ...request, task: task + handed }, { ...options, scratchDir, notes }, context);
  // What the caller did not write cannot make a secret public.
  return await runWorker({ ...job, task, record: { ...job.record, reviewed: history?.reviewed } }, options);
}
