// The config file of a copy's git directory.
import { basename } from "../../system/path.ts";
import { repoContext, type Setting } from "../git/context.ts";
import { fromBytes } from "../git/path.ts";
import { git } from "../git/run.ts";
import type { Repo } from "../types.ts";

// These describe the user's git directory and not the copy's. What they include is listed already.
const LEFT_OUT =
  /^(core\.(worktree|bare|fsmonitor)|extensions\.(worktreeconfig|refstorage|relativeworktrees)|include(if\..*)?\.path)$/s;

function escaped(text: string): string {
  return text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n");
}

function entry(key: string, value: string | undefined): string {
  const [, section, subsection, name] = /^([^.]*)(?:\.(.*))?\.([^.]*)$/s.exec(key) ?? [];
  if (!name) return "";
  const header = subsection === undefined ? section : `${section} "${escaped(subsection)}"`;
  return `[${header}]\n\t${name}${value === undefined ? "" : ` = "${escaped(value)}"`}\n`;
}

/** A repository's own settings and then `added`, as a config file with one character for each byte. */
export async function configFor(repo: Repo, added: Setting[]): Promise<string> {
  const listing = await git(repoContext(repo), ["config", "--list", "-z", "--show-scope", "--show-origin"]);
  const rows = [...fromBytes(listing).matchAll(/([^\0]*)\0([^\0]*)\0([^\0\n]*)(?:\n([^\0]*))?\0/g)];
  const entries = rows.map(([, scope, origin, key, value], at) => {
    if (scope === "local" || scope === "worktree") return LEFT_OUT.test(key) ? "" : entry(key, value);
    // A file that the user includes for the checkout's path, such as an identity for work, holds for the copy too.
    const next = rows[at + 1]?.[2] ?? origin;
    const isIncluded = scope === "global" && key.startsWith("includeif.gitdir") && next !== origin &&
      basename(next) === basename(value ?? "");
    return isIncluded ? entry("include.path", next.replace(/^file:/, "")) : "";
  });
  return [...entries, ...added.map(([key, value]) => entry(key, value))].join("");
}
