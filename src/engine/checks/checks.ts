import { type Failure, failure } from "../../agents/failures.ts";
import { type Sandbox, usableSandbox } from "../../confine/sandbox.ts";
import { messageOf } from "../../system/errors.ts";
import { warnOf } from "../../workspace/changes/watched_files.ts";
import { watchingTree } from "../changes.ts";
import { runCommand } from "./command.ts";
import type { Run } from "../open_run.ts";
import type { Task } from "../types.ts";

/** As a shell reports a command that it cannot start. */
const CANNOT_START = 126;

/** The sandbox for a task's checks; undefined where they need none. Throws if one is needed and none starts. */
export async function sandboxForChecks(
  task: Pick<Task, "verify" | "verifyUnsandboxed" | "access" | "cwd" | "allowNet" | "worktree">,
): Promise<Sandbox | undefined> {
  const { verify, verifyUnsandboxed, access, cwd, allowNet = [], worktree } = task;
  const needed = verify?.length || (worktree?.confinedSetup && worktree.setup);
  if (!needed || verifyUnsandboxed || access === "full") return undefined;
  return await usableSandbox({ cwd, writable: [], allowNet });
}

async function runAll(run: Run, sandbox: Sandbox | undefined): Promise<Failure | undefined> {
  const { task: { verify = [] }, outcome: { record } } = run;
  record.checks = [];
  for (const command of verify) {
    try {
      const { check, stopped } = await runCommand(run, command, sandbox);
      record.checks.push(check);
      if (stopped) return stopped;
    } catch (error) {
      // The worker may have removed its own directory.
      record.checks.push({ command, exitCode: CANNOT_START, output: messageOf(error) });
    }
  }
  const failed = record.checks.filter(({ exitCode }) => exitCode !== 0);
  return failed.length
    ? failure("checks_failed", `${failed.length} of ${verify.length} checks failed`)
    : undefined;
}

/** Runs the task's checks, and records them. Returns why the run fails, if it does. */
export async function runChecks(run: Run, sandbox: Sandbox | undefined): Promise<Failure | undefined> {
  const { result, written, rewritten } = await watchingTree(run, () => runAll(run, sandbox));
  const paths = new Set(written?.changes?.map(({ path }) => path)).difference(new Set(rewritten));
  run.outcome.record.warnings.push(
    ...warnOf("the checks wrote files, which are not in the changes", [...paths]),
    ...warnOf("the checks rewrote the worker's files, and the changes include that", rewritten),
    ...written?.warnings.map((text) => `during the checks, ${text}`) ?? [],
  );
  return result;
}
