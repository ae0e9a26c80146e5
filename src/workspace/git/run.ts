import { outputWithInput } from "../../process/input_pipe.ts";
import { isWindows } from "../../system/path.ts";
import { decode, oneLine } from "../../system/text.ts";
import { deadline, DeadlineError } from "../../system/timers.ts";
import { failureReason, GitError, unlessGitFails } from "../errors.ts";
import type { GitContext } from "./context.ts";
import { type GitPath, splitPaths } from "./path.ts";

const TIME_LIMIT_MS = 60_000;
const MAX_RESTARTS = 5;
/** What these leave half done would spoil a second try. */
const UNREPEATABLE = ["fast-import", "merge-file", "update-ref"];

/**
 * Runs git and returns its output. `input` may be read more than once.
 * @throws {GitError} with git's reason, if it cannot start, fails or takes too long.
 */
export async function git(
  { program, launcherArgs = [], timeLimitMs = TIME_LIMIT_MS, runsHooks, cwd, env }: GitContext,
  args: string[],
  input?: Iterable<Uint8Array>,
): Promise<Uint8Array> {
  if (!program) throw new GitError("git is not on PATH");
  const giveUp = new AbortController();
  // Ctrl-C reaches our whole process group, and must not cut short the saving of a run's work. So git starts
  // again, or where it cannot, has a group of its own, which takes longer to start.
  const isUnrepeatable = UNREPEATABLE.includes(args[0]);
  const command = new Deno.Command(program, {
    args: [...launcherArgs, ...args],
    cwd,
    env,
    clearEnv: true,
    detached: isUnrepeatable && !isWindows,
    stdin: input ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
    signal: giveUp.signal,
  });
  const attempt = async (left: number): Promise<Deno.CommandOutput> => {
    const output = await (input ? outputWithInput(command, input) : command.output());
    const wasInterrupted = /^SIG(INT|TERM|HUP|QUIT)$/.test(output.signal ?? "") && !giveUp.signal.aborted;
    return wasInterrupted && left ? await attempt(left - 1) : output;
  };
  const done = await deadline(attempt(runsHooks || isUnrepeatable ? 0 : MAX_RESTARTS), timeLimitMs).catch(
    (error) => {
      if (!(error instanceof DeadlineError)) throw new GitError(failureReason(error));
      // A filter that git started can hold the pipes open after git is killed, so that is not waited for.
      giveUp.abort();
      throw new GitError(`git ${args[0]} took over ${timeLimitMs / 1000} s`);
    },
  );
  if (!done.success) {
    throw new GitError(`git ${args[0]} failed: ${oneLine(decode(done.stderr), 1000)}`, done.code);
  }
  return done.stdout;
}

/** Git's answer as text, without the line end. */
export async function ask(context: GitContext, args: string[], input?: Uint8Array): Promise<string> {
  return decode(await git(context, args, input && [input])).trimEnd();
}

/** Likewise, but undefined if git fails. */
export function tryAsk(context: GitContext, ...args: string[]): Promise<string | undefined> {
  return unlessGitFails(ask(context, args));
}

/** The paths that a command prints, each ended by a NUL. */
export async function listPaths(context: GitContext, args: string[], input?: Uint8Array): Promise<GitPath[]> {
  return splitPaths(await git(context, args, input && [input]));
}
