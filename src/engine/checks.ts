import { type Failure, failure } from "../agents/failures.ts";
import { type Limits, type Sandbox, usableSandbox } from "../sandbox/sandbox.ts";
import { messageOf } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { warnOf } from "../workspace/watched_files.ts";
import { watchingTree } from "./changes.ts";
import { runCommand, throughShell } from "./command.ts";
import type { Run } from "./open_run.ts";
import type { Task } from "./types.ts";

/** As a shell reports a command that it cannot start. */
const CANNOT_START = 126;

/** The sandbox for a task's checks; undefined where they need none. Throws if one is needed and none starts. */
export async function sandboxForChecks(task: Task): Promise<Sandbox | undefined> {
  const { verify, verifyUnsandboxed, access, cwd, allowNet = [] } = task;
  if (!verify?.length || verifyUnsandboxed || access === "full") return undefined;
  return await usableSandbox({ cwd, writable: [], allowNet });
}

function limitsOf({ task, repo }: Run, tempDir: string): Limits {
  const { cwd, access, allowNet = [], allowWrite = [] } = task;
  const writable = access === "read" ? [] : [repo?.root ?? cwd, ...allowWrite];
  const readOnly = repo ? [repo.gitDir, repo.commonDir, repo.hooksDir] : [];
  return { cwd, writable, readOnly, allowNet, tempDir };
}

async function runAll(run: Run, sandbox: Sandbox | undefined, tempDir: string): Promise<Failure | undefined> {
  const { task: { verify = [] }, outcome: { record } } = run;
  record.checks = [];
  for (const command of verify) {
    try {
      await using wrapped = await sandbox?.wrap(command, limitsOf(run, tempDir));
      const { check, stopped } = await runCommand(run, command, wrapped ?? throughShell(command));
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
  const tempDir = Deno.makeTempDirSync({ prefix: "delegate-check-" });
  try {
    const [outcome, written] = await watchingTree(run, () => runAll(run, sandbox, tempDir));
    const paths = written?.changes?.map(({ path }) => path) ?? [];
    run.outcome.record.warnings.push(
      ...warnOf("the checks wrote files, which are not in the changes", paths),
      ...written?.warnings.map((text) => `during the checks, ${text}`) ?? [],
    );
    return outcome;
  } finally {
    remove(tempDir);
  }
}
