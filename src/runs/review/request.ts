// The request for a review.
import { findCli } from "../../agents/installed.ts";
import { allAgents } from "../../agents/load.ts";
import type { RunRecord } from "../../store/record.ts";
import type { RunRequest, RunSettings } from "../../store/request.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { findRun } from "../find.ts";
import { checkoutOf } from "../landing/presence.ts";
import { repoOf } from "../../workspace/git/repo.ts";
import type { Run } from "../run.ts";
import { start, type StartOptions } from "../start.ts";

/** What to review, and who is to. With no run, commit or base it is the uncommitted change, or else the branch. */
export interface ReviewOptions
  extends
    Pick<RunSettings, "by" | "fallback" | "timeout" | "maxBudgetUsd" | "name" | "inPlace" | "waitForReset"> {
  run?: string;
  commit?: string;
  base?: string;
  /** What to look at most. */
  focus?: string;
}

/** An installed CLI that had no part in a run. */
async function otherVendor(
  { agent, attempts, tasks = [] }: RunRecord,
  { env }: Context,
): Promise<string[] | undefined> {
  const authors = [agent, ...[...attempts, ...tasks].map((each) => each.agent)];
  const found = Object.values(await allAgents()).find((each) =>
    !authors.includes(each.key) && each.capabilities.readOnly && findCli(each, env)
  );
  return found && [found.key];
}

/** Turns a review's options into the request for its reading run. */
export async function reviewRequest(
  { run: ref, commit, base, focus, ...settings }: ReviewOptions,
  context: Context,
): Promise<RunRequest> {
  if ([ref, commit, base].filter(Boolean).length > 1) {
    throw new DelegateError("a run, --commit and --base are mutually exclusive: name only one");
  }
  const run = ref ? await findRun(ref, context) : undefined;
  const cwd = (await repoOf(run ? { ...context, cwd: await checkoutOf(run, context) } : context))?.root;
  if (!cwd) throw new DelegateError("a review needs a git repository: run it in one");
  return {
    ...{ ...settings, cwd, type: "review", access: "read", verify: [] },
    by: settings.by ?? (run && await otherVendor(run.record, context)),
    review: { run: run?.id, commit, base },
    task: `Review the change.${focus?.trim() ? ` Focus: ${focus.trim()}` : ""}`,
  };
}

/** Starts a review in a process of its own, and gives its run once that is running. */
export async function review(asked: ReviewOptions, options: StartOptions): Promise<Run> {
  return await start(await reviewRequest(asked, options), options);
}
