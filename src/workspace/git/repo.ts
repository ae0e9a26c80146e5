import type { Context, Env } from "../../system/context.ts";
import { DelegateError, isDelegateError } from "../../system/errors.ts";
import { join, resolve } from "../../system/path.ts";
import { decode } from "../../system/text.ts";
import { failureReason } from "../errors.ts";
import type { Repo } from "../types.ts";
import { userContext } from "./context.ts";
import { git } from "./run.ts";

const QUESTIONS = [
  ["--show-toplevel"],
  ["--absolute-git-dir"],
  ["--git-common-dir"],
  ["--git-path", "hooks"],
  ["--show-object-format"],
];

/** What git says where there is no work tree, as opposed to one that it will not open. */
const NO_WORK_TREE = /not a git repository \(or any|must be run in a work tree|git is not on PATH/;

/**
 * The work tree that holds `cwd`. Null outside one, or without git.
 * @throws {DelegateError} with git's reason, if it refuses the repository.
 */
export async function findRepo(cwd: string, env: Env): Promise<Repo | null> {
  const ask = async (args: string[]): Promise<string> =>
    decode(await git(userContext(cwd, env, { LC_ALL: "C" }), ["rev-parse", ...args])).slice(0, -1);
  try {
    let answers = (await ask(QUESTIONS.flat())).split("\n");
    // A newline in a directory's name makes the joint answer ambiguous.
    if (answers.length !== QUESTIONS.length) answers = await Promise.all(QUESTIONS.map(ask));
    const here = Deno.realPathSync(cwd);
    const [root, gitDir, commonDir, hooksDir] = answers.map((path) => resolve(here, path));
    const idLength = answers[4] === "sha256" ? 32 : 20;
    return { root, gitDir, commonDir: Deno.realPathSync(commonDir), hooksDir, idLength, env };
  } catch (error) {
    const reason = failureReason(error);
    if (NO_WORK_TREE.test(reason)) return null;
    throw new DelegateError(
      `git refuses this repository: ${reason.replace(/^git rev-parse failed: (fatal: )?/, "")}`,
    );
  }
}

/** Like `findRepo`, but also null for a repository that git refuses. */
export function findUsableRepo(cwd: string, env: Env): Promise<Repo | null> {
  return findRepo(cwd, env).catch((error) => {
    if (isDelegateError(error)) return null;
    throw error;
  });
}

const cache = new WeakMap<Env, Map<string, Promise<Repo | null>>>();

/** Like `findRepo`, but git is asked once for each `env` object and directory, however many steps need to know. */
export function repoOf({ cwd, env }: Context): Promise<Repo | null> {
  const known = cache.get(env) ?? new Map<string, Promise<Repo | null>>();
  cache.set(env, known);
  const answer: Promise<Repo | null> = known.get(cwd) ?? findRepo(cwd, env).then((repo) => {
    if (repo) known.set(repo.root, answer);
    return repo;
  });
  known.set(cwd, answer);
  return answer;
}

/** The paths through which a repository's history, index and hooks can be changed. */
export function gitPathsOf(repo: Repo | null): string[] {
  if (!repo) return [];
  const { root, gitDir, commonDir } = repo;
  return [...new Set([join(root, ".git"), commonDir, ...gitDir.startsWith(commonDir) ? [] : [gitDir]])];
}

/** What stays the same when a repository is moved, and differs for another one at its path. */
export function identify({ commonDir }: Repo): string {
  const { ino, birthtime } = Deno.statSync(commonDir);
  return `${ino} ${birthtime?.getTime()}`;
}
