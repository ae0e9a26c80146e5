// The failures that come from a repository or its disk. Any other error is a bug of ours, and is thrown on.
import { FileError, isFileFault, messageOf } from "../system/errors.ts";

/** Git is missing, failed or took too long, or one of its files is damaged. */
export class GitError extends FileError {
  override name = "GitError";

  constructor(message: string, readonly exitCode?: number) {
    super(message);
  }
}

/** The message of a failure of git's or the file system's. Any other error is thrown on. */
export function failureReason(error: unknown): string {
  if (isFileFault(error)) return messageOf(error);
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
