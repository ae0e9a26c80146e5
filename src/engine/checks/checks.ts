import { type Failure, failure } from "../../agents/failures.ts";
import { usableSandbox } from "../../confine/sandbox.ts";
import type { Sandbox } from "../../confine/types.ts";
import { isDelegateError, messageOf, systemCode } from "../../system/errors.ts";
import { warnOf } from "../../system/text.ts";
import { inChecksStage } from "../stages.ts";
import { noteCheckDenials } from "../policy/denials.ts";
import type { Run } from "../run.ts";
import type { Job } from "../types.ts";
import { runCommand } from "./command.ts";

/** As a shell reports a command that it cannot start. */
const CANNOT_START = 126;

/** The sandbox for a job's checks; undefined where they need none. Throws if one is needed and none starts. */
export async function sandboxForChecks(job: Omit<Job, "task" | "record">): Promise<Sandbox | undefined> {
  const { verify, verifyUnsandboxed, access, cwd, allowNet = [], worktree, context } = job;
  const needed = verify?.length || (worktree?.confinedSetup && worktree.setup);
  if (!needed || verifyUnsandboxed || access === "full") return undefined;
  return await usableSandbox({ cwd, allowNet }, context);
}

async function runAll(run: Run): Promise<Failure | undefined> {
  const { job: { verify = [] }, outcome: { record } } = run;
  record.checks = [];
  for (const command of verify) {
    try {
      const { check, stopped } = await runCommand(run, command, run.sandbox);
      record.checks.push(check);
      if (stopped) return stopped;
    } catch (error) {
      if (!systemCode(error) && !isDelegateError(error)) throw error;
      // The worker may have removed its own directory.
      record.checks.push({ command, exitCode: CANNOT_START, output: messageOf(error) });
    }
  }
  const failed = record.checks.filter(({ exitCode }) => exitCode !== 0);
  noteCheckDenials(run, failed);
  return failed.length
    ? failure("checks_failed", `${failed.length} of ${verify.length} checks failed`)
    : undefined;
}

/** Runs the task's checks, and records them. Returns why the run fails, if it does. */
export async function runChecks(run: Run): Promise<Failure | undefined> {
  const { result, written, rewritten } = await inChecksStage(run, () => runAll(run));
  const kept = new Set([...rewritten, ...run.outcome.record.discarded ?? []]);
  const paths = new Set(written?.changes?.map(({ path }) => path)).difference(kept);
  run.outcome.record.warnings.push(
    ...warnOf("the checks wrote files, which are not in the changes", [...paths]),
    ...warnOf("the checks rewrote the worker's files, and the changes include that", rewritten),
    ...written?.warnings.map((text) => `during the checks, ${text}`) ?? [],
  );
  return result;
}
