import { findProgram } from "../../system/files.ts";
import { decode, oneLine } from "../../system/text.ts";
import { within } from "../../system/timers.ts";
import type { Repo } from "../types.ts";

/** A config key and its value. */
export type Setting = [key: string, value: string];

/** Where and how git runs. */
export interface GitPlace {
  cwd: string;
  env: Record<string, string>;
}

const TIME_LIMIT_MS = 60_000;

// A git hook that calls us passes these on, and they would point git at another repository or index.
const LOCATION =
  /^GIT_(DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|PREFIX|NAMESPACE|CONFIG|SHALLOW_FILE|GRAFT_FILE)$/;

const SAFE_SETTINGS: Setting[] = [
  ["core.fsmonitor", ""],
  ["core.hooksPath", "/dev/null"],
  ["core.trustctime", "true"],
  ["core.checkStat", "default"],
  ["core.splitIndex", "false"],
];

/** Our environment, without the variables that choose a repository. */
export function ownEnv(): Record<string, string> {
  return Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([name]) => !LOCATION.test(name)),
  );
}

/** The variables that add `settings` after those that `env` already gives git. */
export function settingsEnv(env: Record<string, string>, settings: Setting[]): Record<string, string> {
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  const added: Record<string, string> = {};
  for (const [key, value] of settings) {
    added[`GIT_CONFIG_KEY_${count}`] = key;
    added[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...added, GIT_CONFIG_COUNT: String(count) };
}

/** Git pinned to one repository, where it writes no index, runs no hook or monitor and fetches nothing. */
export function placeOf(repo: Repo, settings: Setting[] = []): GitPlace {
  const inherited = ownEnv();
  const env = {
    ...inherited,
    ...settingsEnv(inherited, [...SAFE_SETTINGS, ...settings]),
    GIT_DIR: repo.gitDir,
    GIT_COMMON_DIR: repo.commonDir,
    GIT_WORK_TREE: repo.root,
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_REPLACE_OBJECTS: "1",
    GIT_ALLOW_PROTOCOL: "",
  };
  return { cwd: repo.root, env };
}

/** The same place with another index file. */
export function withIndex({ cwd, env }: GitPlace, file: string): GitPlace {
  return { cwd, env: { ...env, GIT_INDEX_FILE: file } };
}

async function feed(stdin: WritableStream<Uint8Array>, input: Iterable<Uint8Array>): Promise<void> {
  const writer = stdin.getWriter();
  // When git stops reading, its exit code and message say why.
  try {
    for (const chunk of input) if (chunk.length) await writer.write(chunk).catch(() => {});
  } finally {
    await writer.close().catch(() => {});
  }
}

async function outputFor(child: Deno.ChildProcess, input: Iterable<Uint8Array>): Promise<Deno.CommandOutput> {
  const [output] = await Promise.all([child.output(), feed(child.stdin, input)]);
  return output;
}

let program: string | undefined;

/** Runs git and returns its output. A failure throws, with git's reason. */
export async function git(
  place: GitPlace,
  args: string[],
  input?: Iterable<Uint8Array>,
): Promise<Uint8Array> {
  program ??= findProgram("git");
  if (!program) throw new Error("git is not on PATH");
  const giveUp = new AbortController();
  const command = new Deno.Command(program, {
    ...place,
    args,
    clearEnv: true,
    stdin: input ? "piped" : "null",
    stdout: "piped",
    stderr: "piped",
    signal: giveUp.signal,
  });
  // A filter that git started can hold the pipes open after git is killed, so that is not waited for.
  const done = await within(TIME_LIMIT_MS, input ? outputFor(command.spawn(), input) : command.output());
  if (!done) {
    giveUp.abort();
    throw new Error(`git ${args[0]} took over ${TIME_LIMIT_MS / 1000} s`);
  }
  if (!done.success) throw new Error(`git ${args[0]} failed: ${oneLine(decode(done.stderr), 1000)}`);
  return done.stdout;
}
