// Runs a job's checks one after the other, in the stage that is open.
import { type Failure, failure } from "../../agents/failures.ts";
import { type Check, failedOf } from "../../store/record.ts";
import { isRefusal, messageOf } from "../../system/errors.ts";
import type { Run } from "../run.ts";
import { runCommand } from "./command.ts";

/** As a shell reports a command that it cannot start. */
const CANNOT_START = 126;

/** How the checks went, and why they fail the run if they do. */
export interface Checked {
  checks: Check[];
  error?: Failure;
}

export async function runCommands(run: Run): Promise<Checked> {
  const { verify = [] } = run.job;
  const checks: Check[] = [];
  for (const command of verify) {
    try {
      const { check, stopped } = await runCommand(run, command, run.sandbox);
      checks.push(check);
      if (stopped) return { checks, error: stopped };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      // The worker may have removed its own directory.
      checks.push({ command, exitCode: CANNOT_START, output: messageOf(error), log: null });
    }
  }
  const { length } = failedOf(checks);
  return {
    checks,
    error: length ? failure("checks_failed", `${length} of ${verify.length} checks failed`) : undefined,
  };
}
