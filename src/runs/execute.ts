// Runs a resolved request in this process.
import { findAgent } from "../agents/load.ts";
import type { Agent } from "../agents/types.ts";
import { runWorker } from "../engine/run_worker.ts";
import { workerSettings } from "../engine/settings.ts";
import type { Assignment, Attachments, Outcome, RunHooks, WorkerJob, WorktreePlan } from "../engine/types.ts";
import type { RunRecord } from "../store/record.ts";
import type { ResolvedRequest, ResolvedSettings, Worker } from "../store/request.ts";
import { type Context, tempDir } from "../system/context.ts";
import { parseDuration } from "../system/duration.ts";
import { remove } from "../system/files.ts";
import { workToContinue } from "./follow_up.ts";
import { workerPrompt } from "./prompt.ts";
import { checkRequest } from "./resolve.ts";
import { provideHistory } from "./review_files.ts";

/** The variables that any program needs, which `cleanEnv` leaves. */
const BASIC_VARIABLES = "PATH HOME USER LOGNAME SHELL LANG LC_ALL LC_CTYPE TERM TMPDIR " +
  "SystemRoot SystemDrive USERPROFILE APPDATA LOCALAPPDATA TEMP TMP PATHEXT COMSPEC";

/** What belongs to one call rather than to the request. All but the hooks is plain data. */
export interface RunOptions extends Attachments, RunHooks {
  /** The door's name, for the record. */
  door: string;
  /** Lines for the worker's prompt that hold for this run alone. */
  notes?: string[];
  /** What lists show, where the task holds more than the user's words. */
  objective?: string;
  /** For a task of a batch. */
  partOf?: RunRecord["partOf"];
  worktreePlan?: Omit<WorktreePlan, "setup" | "continues">;
}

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
  const { ownFiles, listsDirtyFiles, extraEnv, moveIfKilled, versionProbe } = options;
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
      ? [...BASIC_VARIABLES.split(" "), first.agent.homeVariable ?? [], ...keepEnv].flat()
      : undefined,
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
        continues: follows ? await workToContinue(follows, context) : undefined,
      }
      : undefined,
    record: {
      ...{ door, objective, partOf, agent: worker.agent, request: stored },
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
  using held = new DisposableStack();
  let { scratchDir, notes = [] } = options;
  if (request.type?.history) {
    scratchDir ??= held.adopt(
      Deno.makeTempDirSync({ dir: tempDir(context.env), prefix: "delegate-review-" }),
      remove,
    );
    const where = { cwd: request.cwd, env: context.env };
    notes = [
      ...notes,
      ...await provideHistory(
        options.objective ?? request.task,
        where,
        scratchDir,
        options.worktreePlan?.layers,
      ),
    ];
  }
  return await runWorker(await jobFor(request, { ...options, scratchDir, notes }, context), options);
}
