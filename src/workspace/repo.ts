import { resolve } from "../system/path.ts";
import { decode } from "../system/text.ts";
import { git, ownEnv } from "./git.ts";
import type { Repo } from "./types.ts";

const QUESTIONS = [
  ["--show-toplevel"],
  ["--absolute-git-dir"],
  ["--git-common-dir"],
  ["--git-path", "hooks"],
  ["--show-object-format"],
];

/** The work tree that holds `cwd`. Null outside one, without git, or where git refuses the repository. */
export async function findRepo(cwd: string): Promise<Repo | null> {
  const ask = async (args: string[]): Promise<string> =>
    decode(await git({ cwd, env: ownEnv() }, ["rev-parse", ...args])).slice(0, -1);
  try {
    let answers = (await ask(QUESTIONS.flat())).split("\n");
    // A newline in a directory's name makes the joint answer ambiguous.
    if (answers.length !== QUESTIONS.length) answers = await Promise.all(QUESTIONS.map(ask));
    const here = Deno.realPathSync(cwd);
    const [root, gitDir, commonDir, hooksDir] = answers.map((path) => resolve(here, path));
    const idLength = answers[4] === "sha256" ? 32 : 20;
    return { root, gitDir, commonDir: Deno.realPathSync(commonDir), hooksDir, idLength };
  } catch {
    return null;
  }
}
