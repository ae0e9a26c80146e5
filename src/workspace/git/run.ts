import { inputPipe } from "../../process/input_pipe.ts";
import { decode, oneLine } from "../../system/text.ts";
import { deadline, DeadlineError } from "../../system/timers.ts";
import { failureReason, GitError } from "../errors.ts";
import type { GitContext } from "./context.ts";

const TIME_LIMIT_MS = 60_000;

async function feed(child: Deno.ChildProcess, input: Iterable<Uint8Array>): Promise<void> {
  const pipe = inputPipe(child);
  try {
    for (const chunk of input) if (chunk.length) await pipe.write(chunk);
  } finally {
    await pipe.end();
  }
}

async function outputOf(command: Deno.Command, input?: Iterable<Uint8Array>): Promise<Deno.CommandOutput> {
  if (!input) return await command.output();
  const child = command.spawn();
  const [output] = await Promise.all([child.output(), feed(child, input)]);
  return output;
}

/**
 * Runs git and returns its output.
 * @throws {GitError} with git's reason, if it cannot start, fails or takes too long.
 */
export async function git(
  { program, launcherArgs = [], timeLimitMs = TIME_LIMIT_MS, cwd, env }: GitContext,
  args: string[],
  input?: Iterable<Uint8Array>,
): Promise<Uint8Array> {
  if (!program) throw new GitError("git is not on PATH");
  const giveUp = new AbortController();
  const command = new Deno.Command(program, {
    args: [...launcherArgs, ...args],
    cwd,
    env,
    clearEnv: true,
    stdin: input ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
    signal: giveUp.signal,
  });
  const done = await deadline(outputOf(command, input), timeLimitMs).catch((error) => {
    if (!(error instanceof DeadlineError)) throw new GitError(failureReason(error));
    // A filter that git started can hold the pipes open after git is killed, so that is not waited for.
    giveUp.abort();
    throw new GitError(`git ${args[0]} took over ${timeLimitMs / 1000} s`);
  });
  if (!done.success) {
    throw new GitError(`git ${args[0]} failed: ${oneLine(decode(done.stderr), 1000)}`, done.code);
  }
  return done.stdout;
}

/** Git's answer as text, without the line end. */
export async function ask(context: GitContext, args: string[], input?: Uint8Array): Promise<string> {
  return decode(await git(context, args, input && [input])).trimEnd();
}
