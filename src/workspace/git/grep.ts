import { catching, isFileFault } from "../../system/errors.ts";
import { remove, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import type { Repo } from "../types.ts";
import { repoContext } from "./context.ts";

/**
 * Whether one line of text stands in a file of a commit; false if git cannot tell. It blocks, so that a stream can
 * wait for the answer. The text goes through a file in `dir`, since anyone can read a command line.
 */
export function isCommitted(repo: Repo, commit: string, text: string, dir: string): boolean {
  const { program, cwd, env } = repoContext(repo);
  if (!program) return false;
  const file = join(dir, "pattern");
  const args = ["grep", "--quiet", "--no-recurse-submodules", "--fixed-strings", "-f", file, commit, "--"];
  try {
    return catching(isFileFault, () => {
      writePrivate(file, text);
      return new Deno.Command(program, { args, cwd, env, clearEnv: true }).outputSync().success;
    }) ?? false;
  } finally {
    remove(file);
  }
}
