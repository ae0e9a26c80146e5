// The file tools of Pi and Oh My Pi write wherever they are told to. An extension can veto their calls.
import { join } from "../../system/path.ts";
import { addedDirs } from "../shared/args.ts";
import { fileToolsOnly } from "../shared/file_tools.ts";
import type { Launch, LaunchContext, Settings } from "../types.ts";

// Both CLIs expand `~`, `@`, URLs and the like, so only a path that can mean nothing else is let through.
const EXTENSION = String.raw`
import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

const real = (path) =>
  lstatSync(path, { throwIfNoEntry: false }) ? realpathSync(path) : join(real(dirname(path)), basename(path));

function mayWrite(given) {
  const path = sep === "/" ? given : given.replaceAll(sep, "/").replace(/^[a-z]:\//i, "/");
  if (!/^[\p{L}\p{N}_./]/u.test(path) || /[:\\]|[^\S ]| $|(^|\/)\.\.(\/|$)/.test(path)) return false;
  const target = real(resolve(roots[0], given));
  return roots.some((root) => {
    const below = relative(real(root), target);
    return !isAbsolute(below) && !below.split(sep).some((name) => /^\.(\.|git)$/i.test(name));
  });
}

export default (pi) =>
  pi.on("tool_call", ({ toolName, input }) => {
    if (readers.includes(toolName)) return;
    try {
      if (["edit", "write"].includes(toolName) && mayWrite(input.path)) return;
    } catch {
      // A dangling link, or no path at all.
    }
    return { block: true, reason: "You may only edit files, by their plain path, in " + roots.join(" and ") };
  });
`;

/** What gives a worker the `readers`, and edits that stay in its directories and out of `.git`. */
export function guardedTools(
  title: string,
  readers: string[],
  settings: Settings,
  { privateDir }: LaunchContext,
): Launch {
  const path = join(privateDir, "guard.js");
  const roots = [settings.cwd, ...addedDirs(settings)];
  return {
    args: ["--tools", [...readers, "edit", "write"].join(), "--extension", path],
    files: { [path]: `const { roots, readers } = ${JSON.stringify({ roots, readers })};${EXTENSION}` },
    ...fileToolsOnly(title, settings.shellFix),
  };
}
