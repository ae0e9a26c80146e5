import { messageOf, UserError } from "../../system/errors.ts";
import { join, resolve } from "../../system/path.ts";
import { decode } from "../../system/text.ts";
import { git, ownEnv } from "./run.ts";
import type { Repo } from "../types.ts";

const QUESTIONS = [
  ["--show-toplevel"],
  ["--absolute-git-dir"],
  ["--git-common-dir"],
  ["--git-path", "hooks"],
  ["--show-object-format"],
];

/** What git says where there is no work tree, as opposed to one that it will not open. */
const NO_WORK_TREE = /not a git repository \(or any|must be run in a work tree|git is not on PATH/;

/** The work tree that holds `cwd`. Null outside one, or without git. Throws git's reason if it refuses one. */
export async function findRepo(cwd: string): Promise<Repo | null> {
  const ask = async (args: string[]): Promise<string> =>
    decode(await git({ cwd, env: { ...ownEnv(), LC_ALL: "C" } }, ["rev-parse", ...args])).slice(0, -1);
  try {
    let answers = (await ask(QUESTIONS.flat())).split("\n");
    // A newline in a directory's name makes the joint answer ambiguous.
    if (answers.length !== QUESTIONS.length) answers = await Promise.all(QUESTIONS.map(ask));
    const here = Deno.realPathSync(cwd);
    const [root, gitDir, commonDir, hooksDir] = answers.map((path) => resolve(here, path));
    const idLength = answers[4] === "sha256" ? 32 : 20;
    return { root, gitDir, commonDir: Deno.realPathSync(commonDir), hooksDir, idLength };
  } catch (error) {
    if (NO_WORK_TREE.test(messageOf(error))) return null;
    const reason = messageOf(error).replace(/^git rev-parse failed: (fatal: )?/, "");
    throw new UserError(`git refuses this repository: ${reason}`);
  }
}

/** The paths through which a repository's history, index and hooks can be changed. */
export function gitPathsOf(repo: Repo | null): string[] {
  if (!repo) return [];
  const { root, gitDir, commonDir } = repo;
  return [...new Set([join(root, ".git"), commonDir, ...gitDir.startsWith(commonDir) ? [] : [gitDir]])];
}
