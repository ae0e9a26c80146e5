/** A refusal that the caller can act on. A front door prints its message as one line, with no stack. */
export class UserError extends Error {
  constructor(message: string, readonly exitCode: number = 2) {
    super(message);
  }
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs `action`, and gives any refusal of its the exit code that a contract names for that step. */
export function refusingWith<T>(exitCode: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    throw error instanceof UserError ? new UserError(error.message, exitCode) : error;
  }
}

/** The result of `action`, or undefined if it throws: for steps whose failure is an ordinary answer. */
export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
