/** Why a call was refused, or could not be carried out. */
export type ErrorKind =
  /** The arguments, or a file that the user wrote, are wrong. */
  | "usage"
  | "invalid_model"
  /** A task would be delegated to a type that is already above it. */
  | "cycle"
  | "missing_program"
  /** Going on would overwrite someone's work. */
  | "conflict"
  /** A file cannot be read or written, or is damaged. */
  | "storage"
  /** What was asked for does not exist, or did not happen. */
  | "unavailable";

/** How `delegate` and `relay` exit on an error. 2 is a refusal of the call as it was made. */
export const EXIT_CODES: Record<ErrorKind, number> = {
  usage: 2,
  invalid_model: 2,
  cycle: 2,
  missing_program: 3,
  conflict: 1,
  storage: 1,
  unavailable: 1,
};

/** An error that the caller can act on. A door prints its message as one line, with no stack. */
export class DelegateError extends Error {
  override name = "DelegateError";

  constructor(message: string, readonly kind: ErrorKind = "usage") {
    super(message);
  }
}

/** The text of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The system's name for an error that it raised, such as `ENOENT`; undefined for any other error. */
export function systemCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const { code = /^(ESRCH|EPERM):/.exec(error.message)?.[1] } = error as { code?: unknown };
  if (typeof code === "string" && /^E[A-Z0-9]+$/.test(code)) return code;
  // Deno gives no code where it cannot signal a process, and only a number for the rarer errors.
  const number = /\(os error (\d+)\)/.exec(error.message)?.[1];
  return number === "3" ? "ESRCH" : number && `E${number}`;
}

/** The result of `action`, or undefined if it throws an error that `isExpected`. Any other is thrown on. */
export function catching<T>(isExpected: (error: unknown) => boolean, action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Whether an error says that no such file stands at a path. One that we may not read does stand there. */
export function isMissing(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR", "EISDIR", "ELOOP", "ENAMETOOLONG", "ESRCH"].includes(systemCode(error) ?? "");
}

/** The result of a file operation, or undefined if the file is missing. */
export function ifExists<T>(action: () => T): T | undefined {
  return catching(isMissing, action);
}

/** For a clean-up or a courtesy, which the system may refuse with no harm done. Our own bugs are still thrown. */
export function bestEffort<T>(action: () => T): T | undefined {
  return catching((error) => systemCode(error) !== undefined, action);
}

/** Whether an error is one of ours that the caller can act on. */
export function isDelegateError(error: unknown): error is DelegateError {
  return error instanceof DelegateError;
}

/** Whether an error is a refusal, ours or the system's, rather than a bug. */
export function isRefusal(error: unknown): boolean {
  return isDelegateError(error) || systemCode(error) !== undefined;
}

/** A file operation failed for a reason outside our code, for which the system gave no code. */
export class FileError extends Error {
  override name = "FileError";
}

/** Whether the file system, or a program that works on it, caused an error. */
export function isFileFault(error: unknown): boolean {
  // Deno has no code for a name that is not UTF-8.
  return error instanceof FileError || error instanceof Deno.errors.InvalidData ||
    systemCode(error) !== undefined;
}

/** Whether a file operation worked. */
export function succeeds(action: () => void): boolean {
  return catching(isFileFault, () => (action(), true)) ?? false;
}
