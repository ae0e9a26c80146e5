import { type Context, homeDir } from "./context.ts";
import { join, resolve } from "./path.ts";

/** Where Codex keeps its settings, its login and its app's worktrees. */
export function codexHome({ cwd, env }: Context): string {
  return resolve(cwd, env.CODEX_HOME || join(homeDir(env) ?? "/", ".codex"));
}
