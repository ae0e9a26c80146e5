// A run's edits as git has them, and their merge into an index. No file of the checkout is read or written.
import { makePrivateDir, remove } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import type { Edit, Version } from "../edit.ts";
import { gitMode, SYMLINK } from "../file_state.ts";
import { type GitContext, repoContext, withIndex } from "../git/context.ts";
import { fromBytes, type GitPath, joinPaths, parents, toBytes } from "../git/path.ts";
import { ask, git } from "../git/run.ts";
import { overwrite } from "../snapshot/restore.ts";
import { resolveEdit } from "../snapshot/restore_plan.ts";
import type { Repo } from "../types.ts";

/** A file in an index or a tree. */
export interface Blob {
  mode: number;
  id: string;
}

export interface BlobEdit {
  path: GitPath;
  before?: Blob;
  after?: Blob;
}

/** What an index holds. A path that is in conflict there has a mode of 0. */
export async function entriesOf(context: GitContext): Promise<Map<GitPath, Blob>> {
  const listed = fromBytes(await git(context, ["ls-files", "--stage", "-z"])).matchAll(
    /(\d+) (\w+) (\d)\t([^\0]*)\0/g,
  );
  return new Map(
    listed.map(([, mode, id, stage, path]) => [path, { id, mode: stage === "0" ? parseInt(mode, 8) : 0 }]),
  );
}

/** How two trees differ. */
export async function diffTrees(context: GitContext, from: string, to: string): Promise<BlobEdit[]> {
  const blob = (mode: string, id: string): Blob | undefined =>
    Number(mode) ? { mode: parseInt(mode, 8), id } : undefined;
  const listed = fromBytes(await git(context, ["diff-tree", "-r", "-z", "--no-renames", from, to]));
  return Array.from(
    listed.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]*)\0/g),
    ([, old, next, oldId, id, path]) => ({
      path,
      before: blob(old, oldId),
      after: blob(next, id),
    }),
  );
}

/** Stores one side of some edits through the repository's own filters and line-ending rules. */
async function storeSide(
  repo: Repo,
  tree: string,
  edits: Edit[],
  side: "before" | "after",
  scratch: string,
): Promise<Map<GitPath, Blob>> {
  const files = edits.filter((edit) => edit[side]).map((edit) => ({ path: edit.path, after: edit[side] }));
  if (!files.length) return new Map();
  const [root, index] = [join(scratch, side), join(scratch, `${side}-index`)];
  makePrivateDir(root);
  await overwrite(files, root, scratch, repo.env);
  // Git takes attributes from the index where the work tree has none.
  const context = withIndex(repoContext({ ...repo, root }, [["core.sparseCheckout", "false"]]), index);
  await git(context, ["read-tree", tree]);
  await git(
    context,
    ["update-index", "--add", "--replace", "-z", "--stdin"],
    [joinPaths(files.map(({ path }) => path))],
  );
  const entries = await entriesOf(context);
  [root, index].forEach(remove);
  return new Map(
    files.map(({ path, after }) => [path, { id: entries.get(path)!.id, mode: gitMode(after!.mode) }]),
  );
}

/** The edits with their bytes stored as objects. `tree` has the attributes that apply. */
export async function storeEdits(
  repo: Repo,
  tree: string,
  edits: Edit[],
  scratch: string,
): Promise<BlobEdit[]> {
  const [before, after] = await Promise.all(
    (["before", "after"] as const).map((side) => storeSide(repo, tree, edits, side, scratch)),
  );
  return edits.map(({ path }) => ({ path, before: before.get(path), after: after.get(path) }));
}

/** What an entry becomes once an edit is laid over it; null if that is a conflict. */
async function mergeBlob(
  context: GitContext,
  now: Blob | undefined,
  { path, before, after }: BlobEdit,
  scratch: string,
): Promise<Blob | undefined | null> {
  if (now?.mode === 0) return null;
  const keepsMode = now && before?.mode === after?.mode && now.mode !== SYMLINK;
  if (now?.id === before?.id || now?.id === after?.id) {
    return after && { id: after.id, mode: keepsMode ? now.mode : after.mode };
  }
  if (!now || !before || !after) return null;
  const [ours, base, theirs] = await Promise.all(
    [now, before, after].map(async ({ mode, id }): Promise<Version> => {
      const bytes = await git(context, ["cat-file", "blob", id]);
      return { mode, read: () => bytes };
    }),
  );
  const merged = await resolveEdit(scratch, ours, { path, before: base, after: theirs }, context.env);
  return merged &&
    {
      mode: gitMode(merged.mode),
      id: await ask(context, ["hash-object", "-w", "--no-filters", "--stdin"], merged.read()),
    };
}

/** Lays edits over an index, all or none. Returns the paths at which its own content is in the way. */
export async function mergeIntoIndex(
  context: GitContext,
  edits: BlobEdit[],
  scratch: string,
): Promise<GitPath[]> {
  const entries = await entriesOf(context);
  const results = new Map<GitPath, Blob | undefined | null>();
  for (const edit of edits) {
    results.set(edit.path, await mergeBlob(context, entries.get(edit.path), edit, scratch));
  }
  const staying = new Set([...entries.keys()].filter((path) => !results.has(path) || results.get(path)));
  const directories = new Set(staying.values().flatMap(parents));
  // Git would drop whatever stands where a new file or its directory goes, a submodule too.
  const isBlocked = (path: GitPath): boolean =>
    directories.has(`${path}/`) || parents(path).some((at) => staying.has(at.slice(0, -1)));
  const conflicts = [...results].filter(([path, blob]) => blob === null || blob && isBlocked(path)).map((
    [path],
  ) => path);
  if (conflicts.length) return conflicts;
  const lines = [...results].filter(([path, blob]) =>
    blob?.id !== entries.get(path)?.id || blob?.mode !== entries.get(path)?.mode
  )
    .sort(([, a], [, b]) => Number(Boolean(a)) - Number(Boolean(b)))
    .map(([path, blob]) => `${blob?.mode.toString(8) ?? 0} ${(blob ?? entries.get(path))!.id}\t${path}\0`);
  if (lines.length) await git(context, ["update-index", "-z", "--index-info"], [toBytes(lines.join(""))]);
  return [];
}
