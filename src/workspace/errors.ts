// The failures that come from a repository or its disk. Any other error is a bug of ours, and is thrown on.
import { messageOf, systemCode } from "../system/errors.ts";

/** An operation on the work tree failed, for a reason outside our code. */
export class WorkspaceError extends Error {
  override name = "WorkspaceError";
}

/** Git is missing, failed or took too long, or one of its files is damaged. */
export class GitError extends WorkspaceError {
  override name = "GitError";

  constructor(message: string, readonly exitCode?: number) {
    super(message);
  }
}

/** Whether git or the file system caused an error. */
export function isWorkspaceFailure(error: unknown): boolean {
  // Deno has no code for a name that is not UTF-8.
  return error instanceof WorkspaceError || error instanceof Deno.errors.InvalidData ||
    systemCode(error) !== undefined;
}

/** The message of such a failure. Any other error is thrown on. */
export function failureReason(error: unknown): string {
  if (isWorkspaceFailure(error)) return messageOf(error);
  throw error;
}

/** The promise's value, or undefined if git or the file system fails. */
export function unlessWorkspaceFails<T>(promise: Promise<T>): Promise<T | undefined> {
  return promise.catch((error) => void failureReason(error));
}

/** The promise's value, or undefined if git fails. */
export function unlessGitFails<T>(promise: Promise<T>): Promise<T | undefined> {
  return promise.catch((error) => {
    if (error instanceof GitError) return undefined;
    throw error;
  });
}
