// The ignored files that cannot be made again: their copies from the start of a run, and how they differ at its end.
import { catching, isFileFault } from "../../system/errors.ts";
import { ifReadable, mayBeDirectory } from "../../system/readable.ts";
import { directoryKind, isByProduct, isGeneratedDirectory } from "../directory_kinds.ts";
import { pathIn } from "../disk.ts";
import { type Edit, startsWith } from "../edit.ts";
import { fileReader, type FileState, MAX_FILE_BYTES } from "../file_state.ts";
import { findEntry } from "../git/index.ts";
import { covers, type GitPath, parents, toGitPath } from "../git/path.ts";
import { isUnchanged, WHOLE_REPOSITORY } from "./edits.ts";
import { type Captured, MAX_SPOOL_BYTES } from "./spool.ts";
import type { IgnoredContents, Scope, TreeStart } from "./types.ts";

/** A top ignored path with more files than this is not looked into. */
const MAX_FILES = 20_000;
/** Other agents' whole checkouts, which are no part of this one. */
const OTHER_CHECKOUTS = /(^|\/)\.claude\/worktrees\/$/;

type Tree = Pick<TreeStart, "repo" | "prefix">;
type Look = (path: GitPath) => FileState | undefined;

/** Only a top path counts as build output: `data/target/` is data. */
function isInstalledOrCached(directory: GitPath): boolean {
  return (directoryKind(directory) ?? "build") !== "build";
}

function list(tree: Tree, top: GitPath, look: Look, skips: (path: GitPath) => boolean): IgnoredContents {
  const found: IgnoredContents = { files: new Map(), generated: [], unlisted: [] };
  if (top.endsWith("/") && directoryKind(top)) return { ...found, generated: [top] };
  if (parents(top).some(isInstalledOrCached)) return found;
  const queue = [top];
  for (const path of queue) {
    if (skips(path)) continue;
    if (!path.endsWith("/")) {
      const state = isByProduct(path) ? undefined : look(path);
      if (state) found.files.set(path, state);
    } else if (isInstalledOrCached(path)) found.generated.push(path);
    else if (mayBeDirectory(pathIn(tree.repo.root, path.slice(0, -1)))) {
      const entries = /(^|\/)\.git\/$/i.test(path) || OTHER_CHECKOUTS.test(path)
        ? undefined
        : ifReadable(() => Array.from(Deno.readDirSync(pathIn(tree.repo.root, path))));
      if (!entries) found.unlisted.push(path);
      else if (isGeneratedDirectory(entries.map(({ name }) => name))) found.generated.push(path);
      else if (queue.length + entries.length > MAX_FILES) return unlisted(top);
      else {
        for (const { name, isDirectory } of entries) {
          // No snapshot may hold a linked worktree's `.git` file.
          if (isDirectory || !/^\.git$/i.test(name)) {
            queue.push(path + toGitPath(name) + (isDirectory ? "/" : ""));
          }
        }
      }
    }
  }
  return found;
}

function unlisted(top: GitPath): IgnoredContents {
  return { files: new Map(), generated: [], unlisted: [top] };
}

function bytesToCopy({ files }: IgnoredContents): number {
  return files.values().reduce((total, { size }) => size > MAX_FILE_BYTES ? total : total + size, 0);
}

/** Copies what the `tops` hold, the smallest first. Of one that does not fit, only the fingerprints are kept. */
export function copyIgnored(
  tree: Tree,
  tops: GitPath[],
  scope: Scope,
): Map<GitPath, IgnoredContents<Captured>> {
  const { spool, exempt } = scope;
  const look = fileReader(tree.repo.root, scope.dir);
  const listed = tops.map((top) => {
    const contents = list(tree, top, look, (path) => covers(exempt, tree.prefix + path));
    return { top, contents, bytes: bytesToCopy(contents) };
  });
  return new Map(
    listed.sort((a, b) => a.bytes - b.bytes).map(({ top, contents, bytes }) => {
      const each = (keep: (state: FileState) => Captured): Map<GitPath, Captured> =>
        new Map(contents.files.entries().map(([path, state]) => [path, keep(state)]));
      const { size } = spool;
      const copies = size + bytes <= MAX_SPOOL_BYTES &&
        catching(isFileFault, () => each((state) => spool.capture(state)));
      // The run itself needs room on the disk.
      if (!copies) spool.truncate(size);
      return [top, { ...contents, files: copies || each((state) => spool.withCopy(state)) }];
    }),
  );
}

/** A server of the user's may write its log throughout. As an edit, that would stand in the way of every undo. */
function isLogThatGrew(path: GitPath, before?: Captured, after?: FileState): boolean {
  if (!path.endsWith(".log") || !before || !after) return false;
  return after.size > MAX_FILE_BYTES ? after.size >= before.size : startsWith(after.read(), before.read());
}

/** What happened to a repository's ignored files. Paths are relative to the outermost root. */
export interface IgnoredEnd {
  edits: Edit[];
  /** The paths that were deleted or overwritten, and of which no copy was made. */
  gone: GitPath[];
}

/** Compares ignored files with their copies. `newTops` are ignored only now, and `others` is the rest of the work. */
export function findIgnoredEdits(
  start: TreeStart,
  newTops: GitPath[],
  others: Edit[],
  scope: Scope,
): IgnoredEnd {
  const { repo: { root }, prefix, copies } = start;
  const look = fileReader(root, scope.dir);
  const old = [...copies.values()];
  const passedOver = new Set(old.flatMap(({ generated, unlisted }) => [...generated, ...unlisted]));
  const edited = new Set(others.map(({ path }) => path));
  const isOthers = (path: GitPath): boolean =>
    covers(scope.exempt, prefix + path) || edited.has(prefix + path) || start.captured.has(path) ||
    start.children.has(path) || findEntry(start.index, path) !== undefined;
  const edits: Edit[] = [];
  const gone = [...copies.keys()].filter((top) =>
    passedOver.has(top) && directoryKind(top) !== "cache" && !mayBeDirectory(pathIn(root, top.slice(0, -1)))
  );
  for (const top of [...copies.keys(), ...newTops]) {
    const was = copies.get(top)?.files;
    const now = list(
      start,
      top,
      look,
      (path) => passedOver.has(path) || isOthers(path) || path !== top && copies.has(path),
    );
    const ignored = prefix + top;
    if (!was && (now.unlisted.includes(top) || bytesToCopy(now) > MAX_SPOOL_BYTES)) {
      edits.push({ path: ignored.slice(0, -1), after: WHOLE_REPOSITORY, ignored });
      continue;
    }
    for (const path of new Set([...was?.keys() ?? [], ...now.files.keys()])) {
      const [before, after] = [was?.get(path), now.files.get(path) ?? look(path)];
      if (isUnchanged(before, after, start.takenAtMs) || isLogThatGrew(path, before, after)) continue;
      if (isOthers(path)) continue;
      if (before && !before.span) gone.push(path);
      else edits.push({ path: prefix + path, before, after, ignored });
    }
  }
  return { edits, gone: gone.map((path) => prefix + path) };
}
