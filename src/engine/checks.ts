import { type Failure, failure } from "../agents/failures.ts";
import { findSandbox, type Sandbox } from "../sandbox/sandbox.ts";
import { UserError } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { warnOf } from "../workspace/watched_files.ts";
import { watchingTree } from "./changes.ts";
import { runCommand, throughShell } from "./command.ts";
import type { Run } from "./open_run.ts";
import type { Task } from "./types.ts";

/** The sandbox for a task's checks; undefined where they need none. Throws if one is needed and missing. */
export function sandboxForChecks({ verify, verifyUnsandboxed, access }: Task): Sandbox | undefined {
  if (!verify?.length || verifyUnsandboxed || access === "full") return undefined;
  const sandbox = findSandbox();
  if (sandbox) return sandbox;
  throw new UserError(
    "there is no sandbox for --verify, which runs code that nobody has reviewed: " +
      "install bubblewrap and socat, or pass --verify-unsandboxed",
  );
}

async function runAll(run: Run, sandbox: Sandbox | undefined, tempDir: string): Promise<Failure | undefined> {
  const { task: { verify = [], cwd, access, allowNet = [], allowWrite = [] }, outcome: { record } } = run;
  const writable = access === "read" ? [] : [run.repo?.root ?? cwd, ...allowWrite];
  record.checks = [];
  for (const command of verify) {
    await using wrapped = await sandbox?.wrap(command, { cwd, writable, allowNet, tempDir });
    const { check, stopped } = await runCommand(run, command, wrapped ?? throughShell(command));
    record.checks.push(check);
    if (stopped) return stopped;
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
