// Checks a finished run again, with no worker.
import { tryChecks } from "../engine/checks/trial.ts";
import { UNPROVEN } from "../engine/verdict/judge.ts";
import type { Job, RunHooks } from "../engine/types.ts";
import { readRecord, type StoredRun } from "../store/read.ts";
import type { RunRecord } from "../store/record.ts";
import { lockRepo } from "../store/repo_lock.ts";
import type { RunSettings } from "../store/request.ts";
import { saveRecord } from "../store/write.ts";
import type { Context } from "../system/context.ts";
import { parseDuration } from "../system/duration.ts";
import { DelegateError } from "../system/errors.ts";
import { join, relative } from "../system/path.ts";
import { hasSnapshot } from "../workspace/snapshot/read.ts";
import { allowances } from "./access.ts";
import { configuredFor } from "./configured.ts";
import { filesGone, knownChanges } from "./diff.ts";
import { setupFor } from "./execute.ts";
import { findRun } from "./find.ts";
import { checkoutOf, isInCheckout } from "./landing/presence.ts";
import { recoverLost } from "./recover.ts";
import { checkCombination, STALL_TIMEOUT } from "./resolve.ts";
import { type Run, toRun } from "./run.ts";

/** What to check with, in place of the run's own checks, and what to allow besides. */
export type VerifyOptions =
  & Context
  & Pick<RunHooks, "signal" | "onCommand">
  & Pick<
    RunSettings,
    "verify" | "verifyUnsandboxed" | "allowTestEdits" | "allowNet" | "allowWrite" | "allowRead" | "keepEnv"
  >;

async function jobFor(run: StoredRun, options: VerifyOptions): Promise<Job> {
  const { id, dir, record } = run;
  const { request } = record;
  const context = { cwd: options.cwd, env: options.env };
  if (record.finishedAt && record.candidates?.every(({ chosen }) => !chosen)) {
    throw new DelegateError(
      `run ${id} chose no attempt: verify one of those that delegate status ${id} lists`,
    );
  }
  const root = await checkoutOf(run, context);
  const isApart = knownChanges(run).length > 0 && !await isInCheckout(run, root, context);
  if (isApart && !request?.worktree && !record.tasks && !record.partOf) {
    throw new DelegateError(
      `the changes of run ${id} are not in the checkout: run delegate apply ${id} first`,
    );
  }
  if (record.changes!.length && !hasSnapshot(dir)) throw filesGone(id, "snapshot", "run the checks yourself");
  const configured = await configuredFor(
    options,
    { root: record.repo ? root : undefined, isFull: false },
    context.env,
  );
  const verify = options.verify ?? request?.verify ??
    (record.checks.length ? record.checks.map(({ command }) => command) : configured.verify);
  if (!verify?.length) {
    throw new DelegateError(`run ${id} has no checks: pass --verify, or run delegate init`);
  }
  checkCombination({ verify });
  const access = record.access === "read" ? "read" : "write";
  const cwd = join(root, relative(record.repo ?? record.cwd, record.cwd));
  return {
    ...{ context, cwd, access, verify, task: `verify ${id}`, inPlace: request?.inPlace },
    ...allowances(access, options, context, cwd, request, configured),
    verifyUnsandboxed: options.verifyUnsandboxed ?? request?.verifyUnsandboxed ??
      configured.verifyUnsandboxed,
    allowTestEdits: options.allowTestEdits ?? request?.allowTestEdits,
    stallMs: parseDuration(request?.stallTimeout ?? STALL_TIMEOUT, "stallTimeout"),
    worktree: isApart
      ? { ...setupFor(request ?? { defaultSetup: configured.setup }), layers: [dir], temporary: true }
      : undefined,
    record: { door: "verify", agent: "none" },
  };
}

/** Checks decide only between what the worker's turn came to and a failure. They cannot finish its work. */
function update(record: RunRecord, trial: RunRecord): void {
  const claim = record.claim ??
    (record.status === "completed" || record.error?.kind === "checks_failed" ? "completed" : undefined);
  record.checks = trial.checks;
  record.warnings = [
    ...new Set([...record.warnings.filter((text) => !text.startsWith(UNPROVEN)), ...trial.warnings]),
  ];
  if (!claim) return;
  Object.assign(record, {
    claim,
    error: trial.error,
    status: claim === "completed" || trial.error ? trial.status : claim,
  });
}

/** Runs a finished run's checks again, and updates it. Its work must be in the checkout, or await `apply` from a worktree. */
export async function verify(ref: string, options: VerifyOptions): Promise<Run> {
  const run = await recoverLost(await findRun(ref, options), options);
  const trial = await tryChecks(await jobFor(run, options), options, run);
  if (!trial.checks.length || trial.status === "cancelled") {
    throw new DelegateError(`run ${run.id} was not checked: ${trial.error?.message}`, "unavailable");
  }
  using _lock = await lockRepo(run.dir);
  const record = readRecord(run.dir)!;
  update(record, trial);
  saveRecord(run.dir, record);
  return toRun({ ...run, record });
}
