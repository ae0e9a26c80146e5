import { DelegateError, type ErrorKind, messageOf } from "../../system/errors.ts";
import { oneLine } from "../../system/text.ts";

/** The exit codes that callers branch on. */
export const EXIT = {
  failure: 1,
  usage: 2,
  missing: 3,
  cycle: 4,
  refused: 5,
  badModel: 6,
  stalled: 124,
} as const;

const EXIT_BY_KIND: Record<ErrorKind, number> = {
  usage: EXIT.usage,
  invalid_model: EXIT.badModel,
  cycle: EXIT.cycle,
  missing_program: EXIT.missing,
  conflict: EXIT.failure,
  storage: EXIT.failure,
  unavailable: EXIT.failure,
};

/** A refusal for which the scripts' contract names an exit code, whatever its kind. */
export class ScriptError extends DelegateError {
  override name = "ScriptError";

  constructor(message: string, readonly exitCode: number) {
    super(message);
  }
}

/** Runs `action`, and gives any refusal of its the exit code that the contract names for that step. */
export function withExitCode<T>(exitCode: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof DelegateError ? new ScriptError(error.message, exitCode) : error;
  }
}

function exitCodeOf(error: unknown): number {
  if (error instanceof ScriptError) return error.exitCode;
  return error instanceof DelegateError ? EXIT_BY_KIND[error.kind] : EXIT.failure;
}

/** How an error is shown, and the exit code that it calls for. */
export function describeError(error: unknown): { text: string; exitCode: number } {
  return { text: oneLine(messageOf(error), 2000), exitCode: exitCodeOf(error) };
}
