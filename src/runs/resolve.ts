// The one resolver: from what a caller asked for, with its lane, its type and an earlier run, to what will be run.
import { allAgents, findAgent } from "../agents/load.ts";
import { checkSupport, wantsEnclosure } from "../agents/support.ts";
import { findType } from "../config/find_type.ts";
import { VALUE_RULES } from "../config/rules.ts";
import { workerSettings } from "../engine/settings.ts";
import {
  REQUEST_VERSION,
  type ResolvedSettings,
  type RunSettings,
  runSettingsSchema,
} from "../store/request.ts";
import type { Context } from "../system/context.ts";
import { parseDuration } from "../system/duration.ts";
import { DelegateError } from "../system/errors.ts";
import { existingDirectory } from "../system/files.ts";
import { checkValue } from "../system/flags.ts";
import { quote } from "../system/text.ts";
import { repoOf } from "../workspace/git/repo.ts";
import { allowances, defaultAccess } from "./access.ts";
import { checkDepth, extendChain } from "./chain.ts";
import { resolve as resolvePath } from "../system/path.ts";
import { chooseWorker } from "./choose_worker.ts";
import { checkImagesReadable, readImage } from "./images.ts";
import { workersFor } from "./other_workers.ts";
import { configuredFor } from "./configured.ts";
import { type Inheritance, inheritFromRun, inheritFromSession } from "./follow_up.ts";

export const STALL_TIMEOUT = "20m";

/** An earlier run has settled these for its follow-up. */
const FIXED_BY_SESSION = [
  "cwd",
  "type",
  "lane",
  "agent",
  "model",
  "nativeModel",
  "fallback",
  "bestOf",
  "from",
  "review",
  "by",
  "worktree",
  "session",
] as const;

function validate(given: RunSettings): RunSettings {
  const { data, error } = runSettingsSchema.safeParse(given);
  if (!data) {
    const [issue] = error.issues;
    const problem = "keys" in issue
      ? `has no field ${quote(issue.keys[0])}`
      : `has a wrong ${issue.path.join(".")}`;
    throw new DelegateError(`the request ${problem}`);
  }
  const fixed = data.follows && FIXED_BY_SESSION.find((name) => data[name] !== undefined);
  if (fixed) {
    throw new DelegateError(`a follow-up keeps its run's ${fixed}: leave it out, or start a new run`);
  }
  if (data.session && data.resumeLast) {
    throw new DelegateError("--session and --resume-last are mutually exclusive: pass only one");
  }
  if (data.by && !data.review) throw new DelegateError("by names the workers of a review: use review()");
  return { ...data, agent: data.agent?.toLowerCase() };
}

/** The later of two sets of values wins, where it has one. */
function over<A extends object, B extends object>(earlier: A | undefined, later: B): A & B {
  return {
    ...earlier,
    ...Object.fromEntries(Object.entries(later).filter(([, value]) => value !== undefined)),
  } as A & B;
}

/** Refuses checks that could not fail, and settings that are of no use without another. */
export function checkCombination(
  { setup, worktree, rounds = 1, verify }: RunSettings | ResolvedSettings,
): void {
  if (setup && !worktree) throw new DelegateError("--setup prepares a worktree: add --worktree, or drop it");
  if (rounds > 1 && !verify?.length) {
    throw new DelegateError("--rounds is for failed checks: add --verify, or drop it");
  }
  if (verify?.some((command) => !command.trim())) {
    throw new DelegateError("--verify is blank, and would always pass: give a command");
  }
}

/** Refuses a choice between workers that nothing could decide. */
function checkContest(
  { sideBySide, escalation, review, verify, access }: ResolvedSettings,
  root: string | undefined,
): void {
  const flag = sideBySide && !review ? "--best-of" : escalation && "--escalate";
  if (flag && !verify) {
    throw new DelegateError(`${flag} needs checks to judge by: add --verify, or run delegate init`);
  }
  if (flag === "--best-of" && (!root || access === "read")) {
    throw new DelegateError(
      "--best-of compares changes in a git repository: use it for a writing run in one",
    );
  }
}

async function checkInteractive(key: string): Promise<void> {
  if ((await findAgent(key, "--agent")).interactive) return;
  const keys = Object.values(await allAgents()).filter(({ interactive }) => interactive).map(({ key }) =>
    key
  );
  throw new DelegateError(`unknown agent for a pane ${quote(key)}: use one of ${keys.join(", ")}`);
}

/** Refuses what any of a request's workers cannot honour, with its `task` where that is known by now. */
export async function checkRequest(
  request: ResolvedSettings & { task?: string },
  context: Context,
): Promise<void> {
  const { fallbacks = [], sideBySide = [], escalation = [] } = request;
  const images = request.images?.map(readImage);
  for (const worker of [request.worker, fallbacks, sideBySide, escalation].flat()) {
    const agentOptions = worker === request.worker ? request.agentOptions : undefined;
    const settings = workerSettings({ ...request, worker, agentOptions }, context);
    const agent = await findAgent(worker.agent, "--agent");
    checkSupport(agent, {
      ...settings,
      images,
      isEnclosed: wantsEnclosure(agent, settings),
      brief: request.task,
    });
  }
}

/**
 * Works a request's settings out. A given value beats a lane's, then a type's, an earlier run's and the default.
 * @throws {DelegateError} for settings that must not run. Nothing has been written by then.
 */
export async function resolve(given: RunSettings, context: Context): Promise<ResolvedSettings> {
  const { env } = context;
  const asked = validate(given);
  const { type: typeName, lane: laneName, effort, stallTimeout, chain: above } = asked;
  checkDepth(env);
  let earlier: Inheritance = asked.follows ? await inheritFromRun(asked.follows, context) : {};
  const cwd = existingDirectory(
    context.cwd,
    asked.cwd ?? earlier.cwd ?? ".",
    asked.follows ? "the run's directory" : "--cd",
  );
  const root = (await repoOf({ cwd, env }))?.root;
  const ownType = typeName ? await findType(typeName, root, env) : undefined;
  const lane = laneName
    ? await (await import("../config/lanes/lookup.ts")).findLane(laneName, root, env, asked.agent)
    : undefined;
  const laneWorker = lane && { agent: lane.agent.key, model: lane.model, effort: lane.effort };
  const isFull = (asked.access ?? lane?.access ?? defaultAccess("write", env)) === "full";
  const configured = await configuredFor(asked, {
    root,
    lane: lane?.defaults,
    type: ownType?.defaults,
    isFull,
  }, env);
  const worker = over(earlier.worker ?? await chooseWorker(asked, laneWorker, ownType, configured, context), {
    effort,
  });
  if (asked.interactive) await checkInteractive(worker.agent);
  if (asked.session || asked.resumeLast) {
    earlier = await inheritFromSession(worker.agent, cwd, asked, context);
  }
  const type = ownType ?? earlier.type;
  // A lane chooses who works; it never lets a reading task write.
  const usual = (earlier.access ?? type?.access) === "read" ? "read" : "write";
  const access = asked.access ?? (usual === "read" ? usual : lane?.access ?? defaultAccess(usual, env));
  const { cleanEnv, openNetwork, maxTurns, maxBudgetUsd, shellTimeoutMs, plain, keepSession } = asked;
  const source = asked.from
    ? await (await import("./handover.ts")).sourceOf(asked.from, { cwd, env })
    : undefined;
  const { worktree = source?.buildsOn ? true : undefined, setup, inPlace, name, waitForReset, review } =
    asked;
  const usualChecks = access === "read" ? configured.ownChecks : configured.verify;
  const verify = asked.verify ?? (asked.interactive ? undefined : usualChecks);
  const rounds = asked.rounds ?? (verify?.length ? configured.rounds : verify && 1);
  const { verifyUnsandboxed = configured.verifyUnsandboxed, allowTestEdits = configured.allowTestEdits } =
    asked;

  const resolved: ResolvedSettings = over(earlier, {
    ...{ version: REQUEST_VERSION, cwd, access, type } as const,
    ...await workersFor(asked, worker, configured, Boolean(root && verify?.length && access !== "read")),
    ...{ ...source, waitForReset, review },
    images: asked.images?.map((path) => resolvePath(context.cwd, path)),
    ...{ cleanEnv, openNetwork, maxTurns, maxBudgetUsd, shellTimeoutMs, plain, keepSession },
    ...{ verify, rounds, verifyUnsandboxed, worktree, setup, inPlace, name, allowTestEdits },
    ...allowances(access, asked, context, cwd, earlier, configured),
    defaultSetup: worktree && !setup ? configured.setup : undefined,
    warnings: configured.warnings.length ? configured.warnings : undefined,
    chain: type && extendChain(type.name, above ?? earlier.chain?.slice(0, -1) ?? [], env),
    lane: lane && { name: laneName!, source: lane.source },
    timeout: asked.timeout ?? lane?.timeout ?? configured.timeout,
    stallTimeout: stallTimeout === null ? undefined : stallTimeout ?? earlier.stallTimeout ?? STALL_TIMEOUT,
    agentOptions: over(
      {
        ...earlier.agentOptions,
        ...lane?.options,
        ...(!asked.access && lane?.access === access && lane.modeOptions),
      },
      asked.agentOptions ?? {},
    ),
  });
  if (!resolved.verify?.length) delete resolved.verify;
  if (name) checkValue("--name", VALUE_RULES.name, name);
  if (resolved.timeout) parseDuration(resolved.timeout, "--timeout");
  if (resolved.stallTimeout) parseDuration(resolved.stallTimeout, "--stall-timeout");
  checkCombination(resolved);
  checkContest(resolved, root);
  await checkImagesReadable(resolved, root, context);
  await checkRequest(resolved, context);
  return resolved;
}
