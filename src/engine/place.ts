import { findRepo } from "../workspace/repo.ts";
import type { Repo } from "../workspace/types.ts";

const known = new Map<string, Repo | null>();

/** The work tree that holds a directory. Git is asked once, however many steps of a run need to know. */
export async function repoOf(directory: string): Promise<Repo | null> {
  if (!known.has(directory)) {
    const repo = await findRepo(directory);
    known.set(directory, repo);
    if (repo) known.set(repo.root, repo);
  }
  return known.get(directory)!;
}

export { headOf, leadsToHead } from "../workspace/history.ts";
