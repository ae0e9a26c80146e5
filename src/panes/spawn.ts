import { type Context, type Env, homeDir, tempDir } from "../system/context.ts";
import { parseDuration } from "../system/duration.ts";
import { bestEffort } from "../system/errors.ts";
import { remove, stat } from "../system/files.ts";
import { scriptName } from "../system/invocation.ts";
import { dirname, join, resolve } from "../system/path.ts";
import { delegateArgv } from "../system/self.ts";
import { shellWord } from "../system/text.ts";
import { captureScreen } from "./screen.ts";
import { createSessionDir, recordSession, type Session } from "./session.ts";
import { literal, tmux } from "./tmux.ts";

/** How long a task may take: the flag's value, else DELEGATE_PANE_TIMEOUT, else two hours. */
export function taskTimeout(flag: string | undefined, env: Env): number {
  return flag
    ? parseDuration(flag, "--timeout")
    : parseDuration(env.DELEGATE_PANE_TIMEOUT || "2h", "DELEGATE_PANE_TIMEOUT");
}

/** The folder of the five scripts: the one that we were called from, else an installed one. */
function scriptsDir(script: string, { cwd, env }: Context): string {
  if (["spawn", "pane"].includes(scriptName(script))) return dirname(script);
  const installed = [".", homeDir(env) ?? "."].map((root) =>
    resolve(cwd, root, ".claude/skills/tmux-ai/scripts")
  );
  return installed.find((dir) => bestEffort(() => stat(join(dir, "spawn.sh")))) ?? dirname(script);
}

/** What a new session is made from. */
export interface SessionOptions extends Omit<Session, "dir" | "pane"> {
  /** The script that the caller ran. */
  script: string;
  /** More arguments for `split-window`, given the session's directory. */
  splitArgs(dir: string): string[] | Promise<string[]>;
}

/** Splits the main pane, to the right unless told otherwise, and leaves the focus where it is. */
export async function openSession(
  { script, splitArgs, ...options }: SessionOptions,
  context: Context,
): Promise<Session> {
  const main = captureScreen(options.main).pane;
  const dir = createSessionDir(context.env);
  try {
    const args = await splitArgs(dir);
    const direction = args.some((arg) => /^-[bdfZ]*v/.test(arg)) ? [] : ["-h"];
    const pane = tmux(["split-window", "-d", "-P", "-F", "#{pane_id}", "-t", main, ...direction, ...args])
      .trim();
    const session = { ...options, dir, main, pane };
    recordSession(session, scriptsDir(script, context));
    return session;
  } catch (error) {
    remove(dir);
    throw error;
  }
}

/**
 * Starts the session's watcher, which leaves at once if there is one. The tmux server is its parent, since a
 * caller's own background processes may end with its command.
 */
export function startWatcher({ dir, main, pane, timeoutMs, agent }: Session, env: Env): void {
  const words = [
    ...["env", `PATH=${env.PATH}`, `TMPDIR=${tempDir(env)}`, ...delegateArgv()],
    ...["pane", "watch", main, dir, "--worker", pane, "--timeout", `${timeoutMs / 1000}s`],
    ...agent ? ["--agent", agent] : [],
  ];
  const line = `cd /; ${words.map(shellWord).join(" ")} </dev/null >/dev/null 2>&1 &`;
  tmux(["run-shell", "-b", literal(line)]);
}

/** Opens a session whose pane runs whatever `splitArgs` say, and starts its watcher. */
export async function spawnPane(options: SessionOptions, context: Context): Promise<Session> {
  const session = await openSession(options, context);
  startWatcher(session, context.env);
  return session;
}
