// The directory, environment and settings that each of our git commands runs with.
import { definedIn, type Env, variable } from "../../system/context.ts";
import { findProgram } from "../../system/programs.ts";
import type { Repo } from "../types.ts";

/** A config key and its value. */
export type Setting = [key: string, value: string];

/** Where and how git runs. */
export interface GitContext {
  /** Undefined if git is not on the caller's PATH. */
  program: string | undefined;
  /** Where `program` is a sandbox: its arguments, which end in git's path. */
  launcherArgs?: string[];
  timeLimitMs?: number;
  /** It runs the user's hooks, so it must not be started twice. */
  runsHooks?: boolean;
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
}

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

/** The variables that add `settings` after those that `env` already gives git. */
export function settingsEnv(env: Env, settings: Setting[]): Record<string, string> {
  let count = Number(env.GIT_CONFIG_COUNT) || 0;
  const added: Record<string, string> = {};
  for (const [key, value] of settings) {
    added[`GIT_CONFIG_KEY_${count}`] = key;
    added[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  return { ...added, GIT_CONFIG_COUNT: String(count) };
}

/** Git as the user would run it in `cwd`, with `variables` added and none inherited that choose a repository. */
export function userContext(cwd: string, env: Env, variables: Record<string, string>): GitContext {
  const inherited = Object.entries(definedIn(env)).filter(([name]) => !LOCATION.test(name));
  return { program: findProgram("git", env), cwd, env: { ...Object.fromEntries(inherited), ...variables } };
}

/** Git pinned to one repository, where it writes no index, runs no hook or monitor and fetches nothing. */
export function repoContext(repo: Repo, settings: Setting[] = []): GitContext {
  return userContext(repo.root, repo.env, {
    ...settingsEnv(repo.env, [...SAFE_SETTINGS, ...settings]),
    GIT_DIR: repo.gitDir,
    GIT_COMMON_DIR: repo.commonDir,
    GIT_WORK_TREE: repo.root,
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_REPLACE_OBJECTS: "1",
    GIT_ALLOW_PROTOCOL: "",
  });
}

/** Git with neither the user's config nor the system's, for work on our own files. */
export function isolatedContext(cwd: string, env: Env, variables: Record<string, string>): GitContext {
  const needed = definedIn({ PATH: variable(env, "PATH"), SYSTEMROOT: variable(env, "SYSTEMROOT") });
  return {
    program: findProgram("git", env),
    cwd,
    env: { ...needed, GIT_CONFIG_NOSYSTEM: "1", ...variables },
  };
}

/** The same context with another index file. */
export function withIndex(context: GitContext, file: string): GitContext {
  return { ...context, env: { ...context.env, GIT_INDEX_FILE: file } };
}
