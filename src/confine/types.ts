import type { Context } from "../system/context.ts";

/** What a sandboxed command may do, besides reading. All paths are absolute and exist. */
export interface Limits {
  cwd: string;
  writable: string[];
  /** Paths below `writable` that stay read-only, besides the usual ones. These need not exist. */
  readOnly?: string[];
  allowNet: string[];
  /** The command's TMPDIR, which it may write. */
  tempDir: string;
}

/**
 * A program to start in `cwd`, with `env` on top of its environment. Dispose of it once it has ended.
 * Its stdout is all of the command's output, in order; its stderr is the sandbox's own.
 */
export interface Wrapped extends AsyncDisposable {
  path: string;
  args: string[];
  env?: Record<string, string>;
}

/** A way to run a shell command within limits. */
export interface Sandbox {
  name: string;
  wrap(command: string, limits: Limits, context: Context): Promise<Wrapped>;
}
