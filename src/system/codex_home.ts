import { homeDir } from "./files.ts";
import { join, resolve } from "./path.ts";

/** Where Codex keeps its settings, its login and its app's worktrees. */
export function codexHome(): string {
  return resolve(Deno.env.get("CODEX_HOME") || join(homeDir() ?? "/", ".codex"));
}
