// The policy for a run's programs.
import type { Policy } from "../confine/policy.ts";
import { runFile } from "../store/files.ts";
import { buildPolicy } from "./policy/build.ts";
import type { Run, WorkerRun } from "./run.ts";
import { learnSecrets } from "./secrets.ts";
import type { Role } from "./types.ts";

/** What is known of the tree when a stage begins. */
export interface TreeFacts {
  /** Whether a view takes the writes to it and to its git directories. */
  isPrivate: boolean;
  /** Whether a namespace can lay layers over the caches. */
  hasNamespace: boolean;
  /** Its untracked files and top ignored paths, by their absolute path as the program sees them. A directory ends in a slash. */
  loosePaths: string[];
  /** What the program must be able to read, though it lies in the store. */
  readable: string[];
  /** What must not be written, since no copy of it could be kept. */
  unsaved: string[];
}

/** The policy for one stage of a run; undefined where nothing confines it. */
export async function policyFor(run: Run, role: Role, facts: TreeFacts): Promise<Policy | undefined> {
  await learnSecrets(run, facts.loosePaths);
  const { job, repo, outcome: { dir, record } } = run;
  const { access, cwd, context, allowNet, allowWrite, allowRead, keepEnv } = job;
  if (access === "full") return undefined;
  const root = repo?.root ?? Deno.realPathSync(cwd);
  const agent = role === "worker" ? (run as WorkerRun).job.agent : undefined;
  const ownFolder = agent && !agent.rendersPolicy ? [runFile(dir, "worker")] : [];
  return buildPolicy({
    ...{ role, access, cwd, context, repo, root, allowNet, allowWrite, allowRead, keepEnv },
    agent: agent?.key,
    checkout: record.repo && record.repo !== root ? record.repo : undefined,
    facts: { ...facts, readable: [...facts.readable, ...ownFolder] },
  });
}
