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

/** A handler that throws its error again, a refusal with `exitCode`. */
export function refuseWith(exitCode: number): (error: unknown) => never {
  return (error) => {
    throw error instanceof UserError ? new UserError(error.message, exitCode) : error;
  };
}

/** Runs `action`, and gives any refusal of its the exit code that a contract names for that step. */
export function refusingWith<T>(exitCode: number, action: () => T): T {
  try {
    return action();
  } catch (error) {
    return refuseWith(exitCode)(error);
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
