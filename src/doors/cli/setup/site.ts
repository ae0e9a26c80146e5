import type { Site } from "../../../install/site.ts";
import type { Report } from "../../../install/sync.ts";
import { UserError } from "../../../system/errors.ts";
import { homeDir, stat } from "../../../system/files.ts";
import type { FlagTable, FlagValues } from "../../../system/flags.ts";
import { dirname, join } from "../../../system/path.ts";
import { printable, quote } from "../../../system/text.ts";

/** The flags that say where `install` and `uninstall` work. */
export const siteFlags: FlagTable = {
  dir: { value: "REPO", help: "The repository (default: the one you are in)" },
  global: { help: "Your home directory, for every repository" },
};

function enclosingRepo(dir: string): string {
  if (stat(join(dir, ".git"))) return dir;
  return dirname(dir) === dir ? Deno.cwd() : enclosingRepo(dirname(dir));
}

/** The place that the flags name. */
export function siteOf({ dir, global }: FlagValues): Site {
  if (dir && global) throw new UserError("--dir and --global contradict each other: give one");
  const root = global ? homeDir() : dir as string | undefined ?? enclosingRepo(Deno.cwd());
  if (!root) {
    throw new UserError("--global needs a home directory, and HOME is not set: set it, or use --dir");
  }
  if (!stat(root)?.isDirectory) {
    throw new UserError(`${quote(root)} is not a directory: give --dir one that exists`);
  }
  return { root: Deno.realPathSync(root), global: Boolean(global) };
}

/** A headline, then what the user should know about their own files. */
export function describeReport(headline: string, { kept, backup }: Report, advice: string): string {
  const lines = [headline, ...kept.map((path) => `Kept ${path}: it was edited; ${advice}`)];
  if (backup) lines.push(`The replaced files are in ${backup}`);
  return printable(`${lines.join("\n")}\n`);
}
