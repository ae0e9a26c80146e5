// The policy for a run's programs.
import type { Policy } from "../confine/policy.ts";
import { runFile } from "../store/files.ts";
import { buildPolicy } from "./policy/build.ts";
import type { TreeFacts } from "./policy/subject.ts";
import type { Run, WorkerRun } from "./run.ts";
import { learnSecrets } from "./secrets.ts";
import type { Role } from "./types.ts";

/** The policy for one stage of a run; undefined where nothing confines it. */
export async function policyFor(run: Run, role: Role, facts: TreeFacts): Promise<Policy | undefined> {
  await learnSecrets(run, facts.loosePaths);
  const { job, repo, outcome: { dir, record } } = run;
  const context = { ...job.context, env: { ...job.context.env, ...job.extraEnv } };
  const { access, cwd, allowNet, allowWrite, allowRead, keepEnv } = job;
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
