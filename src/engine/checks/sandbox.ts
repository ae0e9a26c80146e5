import type { Sandbox } from "../../confine/types.ts";
import type { Job } from "../types.ts";

/** The sandbox for a job's checks; undefined where they need none. Throws if one is needed and none starts. */
export async function sandboxForChecks(job: Omit<Job, "task" | "record">): Promise<Sandbox | undefined> {
  const { verify, verifyUnsandboxed, access, cwd, allowNet = [], worktree, context } = job;
  const needed = verify?.length || (worktree?.confinedSetup && worktree.setup);
  if (!needed || verifyUnsandboxed || access === "full") return undefined;
  return await (await import("../../confine/sandbox.ts")).usableSandbox({ cwd, allowNet }, context);
}
