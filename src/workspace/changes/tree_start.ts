import type { Env } from "../../system/context.ts";
import { join } from "../../system/path.ts";
import { unlessWorkspaceFails } from "../errors.ts";
import { fileReader, type FileState, MAX_FILE_BYTES, signature } from "../file_state.ts";
import { type ConfigState, readConfig } from "../git/config.ts";
import { repoContext } from "../git/context.ts";
import { entryAt, type GitIndex, GITLINK, readIndex } from "../git/index.ts";
import { covers, type GitPath, isUtf8, plain } from "../git/path.ts";
import { findUsableRepo } from "../git/repo.ts";
import { type GitState, readGitState } from "../git/state.ts";
import { readStatus, type Status } from "../git/status.ts";
import { tryLstat } from "../readable.ts";
import type { Repo } from "../types.ts";
import { MAX_SPOOL_BYTES, type Spool } from "./spool.ts";

/** What all the repositories of one run share. */
export interface Scope {
  dir: string;
  /** The run's own files and directories, relative to the outermost root. */
  exempt: Set<GitPath>;
  spool: Spool;
}

/** One repository at the start of a run. */
export interface TreeStart {
  repo: Repo;
  /** Its path in the outermost repository: empty, or ending in a slash. */
  prefix: GitPath;
  status: Status;
  index: GitIndex;
  config: ConfigState;
  gitState: GitState;
  takenAtMs: number;
  /** The files that the index does not describe. Undefined stands for a missing one. */
  captured: Map<GitPath, FileState | undefined>;
  /** The signatures of ignored files. An ignored directory has none. */
  ignored: Map<GitPath, string>;
  /** Submodules and nested repositories, by their path with a trailing slash. Null if git refuses one. */
  children: Map<GitPath, TreeStart | null>;
}

/** The signature of an ignored file; empty for a directory or a missing file. */
export function ignoredSignature(root: string, path: GitPath): string {
  return path.endsWith("/") ? "" : signature(tryLstat(`${root}/${plain(path)}`));
}

function capture(state: FileState | undefined, spool: Spool): FileState | undefined {
  if (!state) return undefined;
  const fits = state.size <= MAX_FILE_BYTES && spool.size + state.size <= MAX_SPOOL_BYTES;
  const bytes = fits ? state.read() : undefined;
  return { ...state, unreadable: fits && !bytes, read: bytes ? spool.keep(bytes) : () => undefined };
}

async function startChild(root: string, prefix: GitPath, scope: Scope, env: Env): Promise<TreeStart | null> {
  const repo = await findUsableRepo(root, env);
  return repo?.root === root ? await unlessWorkspaceFails(startTree(repo, prefix, scope)) ?? null : null;
}

/** Records a repository, and those inside it, well enough to tell later what changed. */
export async function startTree(repo: Repo, prefix: GitPath, scope: Scope): Promise<TreeStart> {
  const context = repoContext(repo);
  const takenAtMs = Date.now();
  const [status, index, config, gitState] = await Promise.all([
    readStatus(context),
    readIndex(repo, context, scope.dir),
    readConfig(repo),
    readGitState(repo),
  ]);
  const look = fileReader(repo.root, scope.dir);
  const isOurs = (path: GitPath): boolean => covers(scope.exempt, prefix + path);
  const dirty = status.tracked.flatMap(({ path, from }) => from ? [path, from] : [path]);
  const nested: GitPath[] = [];
  for (const path of status.untracked) (path.endsWith("/") ? nested : dirty).push(path);
  for (const number of index.unwatched) {
    const { path, mode, skipped } = entryAt(index, number);
    if (mode === GITLINK) {
      if (!isUtf8(path) || tryLstat(join(repo.root, plain(path), ".git"))) nested.push(`${path}/`);
    } else if (!skipped || look(path)) dirty.push(path);
  }
  const captured: TreeStart["captured"] = new Map();
  for (const path of new Set(dirty)) if (!isOurs(path)) captured.set(path, capture(look(path), scope.spool));
  const ignored = new Map(status.ignored.map((path) => [path, ignoredSignature(repo.root, path)]));
  const children: TreeStart["children"] = new Map();
  await inGroups([...new Set(nested)].filter((path) => !isOurs(path)), async (path) => {
    children.set(
      path,
      await startChild(join(repo.root, plain(path.slice(0, -1))), prefix + path, scope, repo.env),
    );
  });
  return { repo, prefix, status, index, config, gitState, takenAtMs, captured, ignored, children };
}

/** Runs `action` on every item, a few at a time, and returns the results in order. */
export async function inGroups<T, R>(items: T[], action: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let at = 0; at < items.length; at += 8) {
    results.push(...await Promise.all(items.slice(at, at + 8).map(action)));
  }
  return results;
}
