// When a run works in place, though a view is the default.
import { listNames, lstat, stat } from "../../system/files.ts";
import { isInside, join } from "../../system/path.ts";
import { findProgram } from "../../system/programs.ts";
import { tryLstat } from "../../system/readable.ts";
import type { TreeStart } from "../../workspace/changes/tree_start.ts";
import { pathIn } from "../../workspace/disk.ts";
import { pathsNotOwnedBy } from "../../workspace/git/index.ts";
import type { GitPath } from "../../workspace/git/path.ts";
import { keepsAttributes } from "../../workspace/view/syscalls.ts";
import { toGitPath } from "../../workspace/git/path.ts";
import type { Run } from "../run.ts";

/** Whether nothing that is known before a mount speaks against a view of the tree at `root`. */
export function mayHaveView({ job, store, outcome }: Run, root: string): boolean {
  const { inPlace, access, allowWrite = [], outDir, ownFiles = [], context } = job;
  if (Deno.build.os !== "linux" || inPlace || access === "full" || !findProgram("bwrap", context.env)) {
    return false;
  }
  // An upper directory cannot lie in its own lower one.
  if (isInside(root, Deno.realPathSync(store)) || allowWrite.includes(root)) return false;
  // Bound through, an out-dir would put the user's other files there outside the view.
  const out = outDir && stat(outDir) && Deno.realPathSync(outDir);
  if (out && isInside(root, out) && listNames(out).some((name) => !ownFiles.includes(join(outDir, name)))) {
    return false;
  }
  return keepsAttributes(toGitPath(outcome.dir));
}

let self: Pick<Deno.FileInfo, "uid" | "gid">;

/** A namespace knows one user and one group, and cannot copy up a file of any other. */
function isForeign(info: Pick<Deno.FileInfo, "uid" | "gid"> | undefined): boolean {
  return info !== undefined &&
    (info.uid !== (self ??= { uid: Deno.uid(), gid: Deno.gid() }).uid || info.gid !== self.gid);
}

/** Whether the root, or one of these paths in it, has another owner or group. */
export function hasForeignPaths(root: string, paths: GitPath[]): boolean {
  return isForeign(lstat(root)) ||
    paths.some((path) => isForeign(tryLstat(pathIn(root, path.replace(/\/$/, "")))));
}

/** The same for all that git knows of. Its index has each file's owner, which may be out of date. */
export function hasForeignFiles({ repo, index, status }: TreeStart): boolean {
  const suspects = pathsNotOwnedBy(index, Deno.uid()!, Deno.gid()!);
  return hasForeignPaths(repo.root, [".git", ...status.untracked, ...status.ignored, ...suspects]);
}
