// A copy, shown at the checkout's path with the checkout's ignored paths.
import { runFile } from "../../store/files.ts";
import { lstat, makePrivateDir, writePrivate } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import { ifReadable, tryLstat } from "../../system/readable.ts";
import { directoryKind } from "../../workspace/directory_kinds.ts";
import { pathIn } from "../../workspace/disk.ts";
import { MAX_FILE_BYTES } from "../../workspace/file_state.ts";
import { isUtf8 } from "../../workspace/git/path.ts";
import type { Repo } from "../../workspace/types.ts";
import { borrowedObjects, ignoredPaths } from "../../workspace/worktree/notes.ts";
import { MountError } from "../../confine/namespace.ts";
import { removeTree } from "../../workspace/worktree/remove_tree.ts";
import type { Run } from "../run.ts";
import { hasForeignPaths } from "./obstacles.ts";
import { type Cover, mount, partName, treeMounts } from "./tree.ts";
import type { Part, Tree } from "./types.ts";

/** Copies one of the checkout's ignored files or links. Returns false for a file that is too large for that. */
function copyIgnored(source: string, target: string, info: Deno.FileInfo): boolean {
  const fits = info.size <= MAX_FILE_BYTES;
  if (lstat(target)) return fits;
  makePrivateDir(dirname(target));
  if (info.isSymlink) Deno.symlinkSync(Deno.readLinkSync(source), target);
  else if (fits) Deno.copyFileSync(source, target);
  else writePrivate(target, "");
  return fits;
}

/** The tree of a run on `copy`. A copy that other runs share is never written: the run gets a layer over it. */
function copyTree(checkout: string, copy: Repo, runDir: string, isShared: boolean): Tree {
  const layerFor = (prefix: string): string => {
    const layer = join(runFile(runDir, "layer"), partName(prefix));
    makePrivateDir(layer);
    return layer;
  };
  const first = { prefix: "", source: copy.root, layer: isShared ? layerFor("") : undefined };
  const ignored = ignoredPaths(copy.root);
  const binds: Tree["binds"] = borrowedObjects(copy.root).map((bind) => ({ ...bind, readOnly: true }));
  const tree: Tree = { root: checkout, origin: copy.root, repo: copy, parts: [first], binds, ignored };
  for (const path of ignored.filter(isUtf8)) {
    const [source, target] = [checkout, first.layer ?? copy.root].map((root) =>
      pathIn(root, path.replace(/\/$/, ""))
    );
    const info = tryLstat(source);
    if (info?.isDirectory) {
      // Build output of other sources can pass for fresh.
      if (/^(build|cache)$/.test(directoryKind(path) ?? "")) continue;
      makePrivateDir(target);
      if (lstat(target)?.isDirectory) tree.parts.push({ prefix: path, source, layer: layerFor(path) });
    } else if (
      (info?.isFile || info?.isSymlink) && ifReadable(() => copyIgnored(source, target, info)) === false
    ) {
      binds.push({ source, target: source, readOnly: true });
    }
  }
  return tree;
}

/** The tree of a run on `copy`, once a view of it has been tried; undefined if that fails. */
export async function mountableTree(run: Run, copy: Repo, isShared: boolean): Promise<Tree | undefined> {
  const { record, dir } = run.outcome;
  const tree = copyTree(record.repo!, copy, dir, isShared);
  const trial = runFile(dir, "view");
  try {
    if (hasForeignPaths(tree.root, tree.ignored!)) return undefined;
    const cover = ({ prefix }: Part): ReturnType<Cover> => ({
      upper: join(trial, partName(prefix)),
      lower: [],
    });
    using _namespace = await mount(run, (scratch) => treeMounts(tree, scratch, [], cover));
    return tree;
  } catch (error) {
    if (error instanceof MountError) return undefined;
    throw error;
  } finally {
    removeTree(trial);
  }
}
