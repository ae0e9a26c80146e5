import { join } from "../../system/path.ts";
import { tryLstat } from "../../system/readable.ts";
import { unlessWorkspaceFails } from "../errors.ts";
import { signature } from "../file_state.ts";
import { exactReader, respelledPaths } from "./letter_case.ts";
import { findNestedRepo, readConfig } from "../git/config.ts";
import { repoContext } from "../git/context.ts";
import { entryAt, GITLINK, readIndex } from "../git/index.ts";
import { covers, type GitPath, isUtf8, parents, plain } from "../git/path.ts";
import { readGitState } from "../git/state.ts";
import type { Repo } from "../types.ts";
import { copyIgnored } from "./ignored_files.ts";
import { readTreeStatus } from "./tree_status.ts";
import type { Scope, TreeStart } from "./types.ts";

export type { Scope, TreeStart };

/** The signature of an ignored file; empty for a directory or a missing file. */
export function ignoredSignature(root: string, path: GitPath): string {
  return path.endsWith("/") ? "" : signature(tryLstat(`${root}/${plain(path)}`));
}

async function startChild(
  root: string,
  prefix: GitPath,
  scope: Scope,
  outer: Repo,
): Promise<TreeStart | null> {
  const repo = await findNestedRepo(root, outer);
  return repo ? await unlessWorkspaceFails(startTree(repo, prefix, scope)) ?? null : null;
}

/** Records a repository, and those inside it, well enough to tell later what changed. */
export async function startTree(repo: Repo, prefix: GitPath, scope: Scope): Promise<TreeStart> {
  const context = repoContext(repo);
  const takenAtMs = Date.now();
  const [status, index, config, gitState] = await Promise.all([
    readTreeStatus(context),
    readIndex(repo, context, scope.dir),
    readConfig(repo),
    readGitState(repo),
  ]);
  const look = exactReader(repo.root, scope.dir, config);
  const isOurs = (path: GitPath): boolean => covers(scope.exempt, prefix + path);
  const dirty = status.tracked.flatMap(({ path, from }) => from ? [path, from] : [path]);
  dirty.push(...await respelledPaths(repo, index, config));
  const nested: GitPath[] = [];
  for (const path of status.untracked) (path.endsWith("/") ? nested : dirty).push(path);
  for (const number of index.unwatched) {
    const { path, mode, skipped } = entryAt(index, number);
    if (mode === GITLINK) {
      if (!isUtf8(path) || tryLstat(join(repo.root, plain(path), ".git"))) nested.push(`${path}/`);
    } else if (!skipped || look(path)) dirty.push(path);
  }
  const captured: TreeStart["captured"] = new Map();
  for (const path of [...new Set(dirty)].filter((path) => !isOurs(path))) {
    const state = look(path);
    captured.set(path, state && scope.spool.capture(state));
  }
  const ignored = new Map(status.ignored.map((path) => [path, ignoredSignature(repo.root, path)]));
  const children: TreeStart["children"] = new Map();
  await inGroups([...new Set(nested)].filter((path) => !isOurs(path)), async (path) => {
    children.set(
      path,
      await startChild(join(repo.root, plain(path.slice(0, -1))), prefix + path, scope, repo),
    );
  });
  const copies = copyIgnored({ repo, prefix }, scope.backsUp ? status.ignored : [], scope);
  return { repo, prefix, status, index, config, gitState, takenAtMs, captured, ignored, copies, children };
}

/** Runs `action` on every item, a few at a time, and returns the results in order. */
export async function inGroups<T, R>(items: T[], action: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let at = 0; at < items.length; at += 8) {
    results.push(...await Promise.all(items.slice(at, at + 8).map(action)));
  }
  return results;
}

/** The innermost repository that holds a path; null if git refuses that one. */
export function treeOf(tree: TreeStart, path: GitPath): TreeStart | null {
  const name = parents(path.slice(tree.prefix.length)).find((parent) => tree.children.has(parent));
  const child = name && tree.children.get(name);
  return name ? child ? treeOf(child, path) : null : tree;
}
