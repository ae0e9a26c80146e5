import { findRepo } from "../workspace/git/repo.ts";
import type { Repo } from "../workspace/types.ts";

const known = new Map<string, Promise<Repo | null>>();

/** The work tree that holds a directory. Git is asked once, however many steps of a run need to know. */
export function repoOf(directory: string): Promise<Repo | null> {
  const answer: Promise<Repo | null> = known.get(directory) ?? findRepo(directory).then((repo) => {
    if (repo) known.set(repo.root, answer);
    return repo;
  });
  known.set(directory, answer);
  return answer;
}

export { headOf, leadsToHead } from "../workspace/git/history.ts";
