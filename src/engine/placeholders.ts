// While a command runs, Claude Code's sandbox mounts over the settings files that it protects. For each missing one
// it makes an empty read-only file, which stays if it is killed.
import { runFile } from "../store/files.ts";
import { bestEffort } from "../system/errors.ts";
import { join, relative } from "../system/path.ts";
import { shellWord } from "../system/text.ts";
import type { View } from "../workspace/view/types.ts";

/** A script that removes those that have been made in `folders` since the run in `dir` began. */
function removal(folders: string[], dir: string): string {
  if (Deno.build.os !== "linux") return "";
  const places = [...new Set(folders)].flatMap((folder) => [folder, join(folder, ".claude")]).map(shellWord);
  return `find ${places.join(" ")} -maxdepth 1 \\( -name '.*' -o -path '*/.claude/*' \\) -type f -size 0 ` +
    `-perm 444 -cnewer ${shellWord(runFile(dir, "task"))} -exec rm -f {} +`;
}

/** Removes the placeholders that a killed worker has left in the directories where it worked. */
export function removePlaceholders(folders: string[], dir: string): void {
  const script = removal(folders, dir);
  const options = { args: ["-c", script], cwd: "/", clearEnv: true };
  if (script) bestEffort(() => new Deno.Command("/bin/sh", options).outputSync());
}

/** Where a view's upper directory has the directories in which its worker started. */
export function foldersInView({ root, overlays: [{ upper }] }: View, cwd: string): string[] {
  return [upper, join(upper, relative(root, cwd))];
}

/** A script for our own death: it removes the placeholders, and then notes the time. */
export function afterKill(folders: string[], dir: string): string {
  return `${removal(folders, dir)}\numask 077; : > ${shellWord(runFile(dir, "killed"))}`;
}
