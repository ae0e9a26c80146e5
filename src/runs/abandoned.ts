// The base of a best-of whose supervisor was killed. Its attempts stop by themselves, and need it until they have.
import type { Run } from "../engine/run.ts";
import { storeOf } from "../store/files.ts";
import { readRecord } from "../store/read.ts";
import type { Context } from "../system/context.ts";
import { delegateArgv } from "../system/self.ts";
import { shellWord } from "../system/text.ts";
import { removeWorktree } from "../workspace/worktree/lifecycle.ts";
import { baseName, worktreePath } from "../workspace/worktree/places.ts";
import { SUPERVISOR_COMMAND } from "./supervisor.ts";

/** Has the run's guard start `tidyAbandoned`, should we be killed. */
export function tidyIfKilled({ containment, outcome: { dir }, job: { context } }: Run): void {
  const { PATH, HOME, TMPDIR } = context.env;
  const order = JSON.stringify({ abandoned: dir, context: { cwd: "/", env: { PATH, HOME, TMPDIR } } });
  const command = [...delegateArgv(), SUPERVISOR_COMMAND].map(shellWord).join(" ");
  containment.ifKilled?.(`printf %s ${shellWord(order)} | ${command}`);
}

/** Removes the base of the lost run in `dir`, once its attempts have let go of it. */
export async function tidyAbandoned(dir: string, { env }: Context): Promise<void> {
  const { id, repo } = readRecord(dir)!;
  await removeWorktree(repo!, worktreePath(repo!, storeOf(dir), baseName(id), env), env, { spare: false });
}
