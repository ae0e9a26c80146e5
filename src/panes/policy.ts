import type { Agent, Settings } from "../agents/types.ts";
import type { Policy } from "../confine/policy.ts";
import { buildPolicy } from "../engine/policy/build.ts";
import { join } from "../system/path.ts";
import { userContext } from "../workspace/git/context.ts";
import { plain } from "../workspace/git/path.ts";
import { listPaths } from "../workspace/git/run.ts";
import type { Repo } from "../workspace/types.ts";

/** Its untracked and ignored paths, a directory of them as one. */
async function loosePathsOf({ root, env }: Repo): Promise<string[]> {
  const listed = await listPaths(userContext(root, env, {}), ["ls-files", "-z", "--others", "--directory"]);
  return listed.map((path) => join(root, plain(path)));
}

/** The policy for a worker in a pane, whose files are in `dir`. It works in place, and only its CLI can confine it. */
export async function panePolicy(
  agent: Agent,
  settings: Settings,
  repo: Repo | null,
  dir: string,
): Promise<Policy | undefined> {
  if (settings.access === "full" || !agent.rendersPolicy) return undefined;
  const loosePaths = repo ? await loosePathsOf(repo) : [];
  return await buildPolicy({
    ...settings,
    ...{ role: "worker", agent: agent.key, context: settings, repo },
    root: repo?.root ?? Deno.realPathSync(settings.cwd),
    facts: { isPrivate: false, hasNamespace: false, loosePaths, readable: [], unsaved: [dir] },
  });
}
