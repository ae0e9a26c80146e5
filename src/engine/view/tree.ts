// What a view stands on, and the mounts that show it.
import { type Mount, type Namespace, openNamespace } from "../../confine/namespace.ts";
import { keyFor } from "../../system/key.ts";
import { runFile } from "../../store/files.ts";
import { makePrivateDir, randomName, stat } from "../../system/files.ts";
import { join, relative } from "../../system/path.ts";
import { pathIn } from "../../workspace/disk.ts";
import type { GitPath } from "../../workspace/git/path.ts";
import type { Repo } from "../../workspace/types.ts";
import type { Run } from "../run.ts";
import type { Part, Tree } from "./types.ts";

/** The checkout itself, or a directory outside git. */
export function checkoutTree(root: string, repo: Repo | null): Tree {
  return { root, origin: root, repo, parts: [{ prefix: "", source: root }], binds: [] };
}

/** A name for a directory that belongs to one part, whatever its path holds. */
export function partName(prefix: GitPath): string {
  return prefix ? keyFor(`/${prefix}`) : "root";
}

/** Where a part's writes go, and what lies between them and the part. */
export type Cover = (part: Part) => { upper: string; lower: string[] };

function partMount(part: Part, target: string, cover?: Cover): Mount {
  const { source, layer } = part;
  if (!cover) return layer ? { target, lower: [source], upper: layer } : { target, source };
  const { upper, lower } = cover(part);
  return { target, upper, lower: [...lower, ...layer ? [layer] : [], source] };
}

/** The mounts that show a tree at its root. Without a `cover`, what is written there changes the tree. */
export function treeMounts(tree: Tree, scratch: string, binds: Tree["binds"] = [], cover?: Cover): Mount[] {
  const inner = [...tree.binds, ...binds];
  if (tree.parts.length === 1 && !inner.length) return [partMount(tree.parts[0], tree.root, cover)];
  // Put together elsewhere, since each source must be found before the checkout is covered.
  const draft = join(scratch, "tree");
  makePrivateDir(draft);
  return [
    ...tree.parts.map((part) => partMount(part, pathIn(draft, part.prefix), cover)),
    ...inner.map((bind) => ({ ...bind, target: join(draft, relative(tree.root, bind.target)) })),
    { source: draft, target: tree.root },
  ];
}

/** The layers that take a run's writes to package caches. They last as long as the run. */
export function cacheMounts({ outcome }: Run, caches: string[]): Mount[] {
  return caches.filter(stat).map((target) => ({
    target,
    lower: [target],
    upper: join(runFile(outcome.dir, "caches"), keyFor(target)),
  }));
}

/** Opens a namespace for a run. `mounts` gets a directory for its own use. */
export function mount(
  { containment, job, outcome }: Run,
  mounts: (scratch: string) => Mount[],
): Promise<Namespace> {
  const scratch = join(outcome.dir, `mounts-${randomName(6)}`);
  return openNamespace(containment, mounts(scratch), scratch, job.context.env);
}

/** A path through which we read and change a tree. */
export async function reachTree(run: Run, tree: Tree): Promise<{ path: string } & Disposable> {
  if (!tree.parts.some(({ layer }) => layer)) return { path: tree.origin, [Symbol.dispose]() {} };
  const namespace = await mount(run, (scratch) => treeMounts(tree, scratch));
  return { path: namespace.reach(tree.root), [Symbol.dispose]: namespace[Symbol.dispose] };
}
