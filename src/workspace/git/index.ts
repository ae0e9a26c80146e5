// Reads git's index format (gitformat-index, versions 2 to 4). `git ls-files` would cost every run a process,
// and does not give the sizes and times in a stable form.
import { makeScratchDir, stat, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { GitError } from "../errors.ts";
import { signature } from "../file_state.ts";
import type { Repo } from "../types.ts";
import { type GitContext, withIndex } from "./context.ts";
import { fromBytes, type GitPath } from "./path.ts";
import { git } from "./run.ts";

/** An index held in memory. Entries are decoded on demand, since there may be a great many. */
export interface GitIndex {
  /** Of the file that it was read from. */
  signature: string;
  bytes: Uint8Array;
  modified: Date;
  idLength: number;
  /** Where each entry starts, in the order of their paths. */
  offsets: number[];
  /** Version 4 compresses paths, so they are decoded up front. */
  paths?: GitPath[];
  /** The entries that `git status` may not look into, or whose bytes the index does not pin down. */
  unwatched: number[];
  isSplit: boolean;
}

/** What the index says of one file. */
export interface IndexEntry {
  path: GitPath;
  id: string;
  mode: number;
  /** Of the file in the work tree, which filters and line endings can make differ from the blob's. */
  size: number;
  /** Marked skip-worktree. */
  skipped: boolean;
}

/** The mode of a submodule's entry. */
export const GITLINK = 0o160000;

const [CTIME, MTIME, MODE, UID, GID, SIZE, ID] = [0, 8, 24, 28, 32, 36, 40];
const [ASSUME_UNCHANGED, EXTENDED, SKIP_WORKTREE, NAME_LENGTH] = [0x8000, 0x4000, 0x4000, 0xfff];
const DAMAGED = "git's index is damaged";
// How the id of an empty file starts, with SHA-1 and with SHA-256.
const EMPTY_BLOBS = [0xe69de29bb2d1d643n, 0x473a0f4c3be8a936n];

type Entries = Omit<GitIndex, "signature" | "modified">;

/** Finds the entries in an index file's bytes. */
export function parseIndex(bytes: Uint8Array, idLength: number): Entries {
  const index = { bytes, idLength, offsets: [] as number[], unwatched: [] as number[], isSplit: false };
  if (!bytes.length) return index;
  if (bytes.length < 12) throw new GitError(DAMAGED);
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const version = view.getUint32(4);
  if (version < 2 || version > 4) throw new GitError(`git's index has the unknown version ${version}`);
  const paths: GitPath[] | undefined = version === 4 ? [] : undefined;
  // Git compares whole seconds, and makes up for that only by rereading files as new as the index. So it can miss
  // an edit to a file that has just been given an older time.
  const recent = Date.now() / 1000 - 2;
  let at = 12;
  for (let number = 0, count = view.getUint32(8); number < count; number++) {
    // An entry that lacks its end would send the reading back to the start, again and again.
    if (at <= (index.offsets.at(-1) ?? 0) || at + ID + idLength + 4 > bytes.length) {
      throw new GitError(DAMAGED);
    }
    const flags = view.getUint16(at + ID + idLength);
    let name = at + ID + idLength + (flags & EXTENDED ? 4 : 2);
    index.offsets.push(at);
    const changed = view.getUint32(at + CTIME);
    const backdated = changed >= recent && view.getUint32(at + MTIME) < changed;
    // A size of 0 is also what git records when it does not know the real one.
    const unsized = view.getUint32(at + SIZE) === 0 && !EMPTY_BLOBS.includes(view.getBigUint64(at + ID));
    if (
      flags & (ASSUME_UNCHANGED | EXTENDED) || view.getUint32(at + MODE) === GITLINK || backdated || unsized
    ) {
      index.unwatched.push(number);
    }
    if (paths) {
      let dropped = bytes[name] & 127;
      while (bytes[name++] & 128) dropped = (dropped + 1) * 128 + (bytes[name] & 127);
      const previous = paths.at(-1) ?? "";
      at = bytes.indexOf(0, name) + 1;
      paths.push(previous.slice(0, previous.length - dropped) + fromBytes(bytes.subarray(name, at - 1)));
    } else {
      const length = flags & NAME_LENGTH;
      at += ((length < NAME_LENGTH ? name + length : bytes.indexOf(0, name)) - at + 8) & ~7;
    }
  }
  for (; at + 8 <= bytes.length - idLength; at += 8 + view.getUint32(at + 4)) {
    index.isSplit ||= fromBytes(bytes.subarray(at, at + 4)) === "link";
  }
  return { ...index, paths };
}

function load(file: string, idLength: number): GitIndex {
  const info = stat(file);
  const bytes = info?.isFile ? Deno.readFileSync(file) : new Uint8Array();
  return { ...parseIndex(bytes, idLength), signature: signature(info), modified: info?.mtime ?? new Date() };
}

/** Lets git use a copy of `index`, in `dir`, for as long as `action` takes. */
export async function withCopy<T>(
  index: GitIndex,
  dir: string,
  action: (file: string) => Promise<T>,
): Promise<T> {
  using folder = makeScratchDir(dir, "index-");
  const file = join(folder.path, "index");
  if (index.bytes.length) {
    writePrivate(file, index.bytes);
    // Git rereads the files that are no older than the index.
    Deno.utimeSync(file, index.modified, index.modified);
  }
  return await action(file);
}

/** Reads a repository's index. A split one is joined by git, in a copy under `dir`. */
export async function readIndex(repo: Repo, context: GitContext, dir: string): Promise<GitIndex> {
  const index = load(join(repo.gitDir, "index"), repo.idLength);
  if (!index.isSplit) return index;
  return await withCopy(index, dir, async (file) => {
    await git(withIndex(context, file), ["update-index", "--no-split-index"]);
    return { ...load(file, repo.idLength), signature: index.signature, modified: index.modified };
  });
}

function pathAt({ bytes, idLength, offsets, paths }: Entries, number: number): GitPath {
  if (paths) return paths[number];
  const flags = offsets[number] + ID + idLength;
  const name = flags + (bytes[flags] << 8 & EXTENDED ? 4 : 2);
  return fromBytes(bytes.subarray(name, bytes.indexOf(0, name)));
}

/** The entry at a position. */
export function entryAt(index: GitIndex, number: number): IndexEntry {
  const { bytes, idLength } = index;
  const at = index.offsets[number];
  const view = new DataView(bytes.buffer, bytes.byteOffset + at);
  const flags = view.getUint16(ID + idLength);
  const skipped = Boolean(flags & EXTENDED && view.getUint16(ID + idLength + 2) & SKIP_WORKTREE);
  return {
    path: pathAt(index, number),
    id: bytes.subarray(at + ID, at + ID + idLength).toHex(),
    mode: view.getUint32(MODE),
    size: view.getUint32(SIZE),
    skipped,
  };
}

/** The position of the first entry whose path is not before `path`. */
function positionOf(index: Entries, path: GitPath): number {
  let low = 0;
  for (let high = index.offsets.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (pathAt(index, middle) < path) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The paths of the entries that had another owner or group than these. */
export function pathsNotOwnedBy(index: GitIndex, uid: number, gid: number): GitPath[] {
  const view = new DataView(index.bytes.buffer, index.bytes.byteOffset);
  const paths: GitPath[] = [];
  index.offsets.forEach((at, number) => {
    if (view.getUint32(at + UID) !== uid || view.getUint32(at + GID) !== gid) {
      paths.push(pathAt(index, number));
    }
  });
  return paths;
}

/** The entries whose path starts with `prefix`, in order. */
export function* entriesFrom(index: GitIndex, prefix: GitPath): Generator<IndexEntry, undefined> {
  let low = positionOf(index, prefix);
  while (low < index.offsets.length && pathAt(index, low).startsWith(prefix)) yield entryAt(index, low++);
}

/** The entry for a path, if it is tracked. */
export function findEntry(index: GitIndex, path: GitPath): IndexEntry | undefined {
  const entry = entriesFrom(index, path).next().value;
  return entry?.path === path ? entry : undefined;
}

/** Orders two entries by path. It makes no strings where it can, since it is called for every file. */
function compareEntries(a: Entries, inA: number, b: Entries, inB: number): number {
  if (a.paths || b.paths) {
    const [first, second] = [pathAt(a, inA), pathAt(b, inB)];
    return first < second ? -1 : Number(first > second);
  }
  let [x, y] = [a.offsets[inA] + ID + a.idLength, b.offsets[inB] + ID + b.idLength];
  x += a.bytes[x] << 8 & EXTENDED ? 4 : 2;
  y += b.bytes[y] << 8 & EXTENDED ? 4 : 2;
  for (; a.bytes[x] && a.bytes[x] === b.bytes[y]; x++) y++;
  return a.bytes[x] - b.bytes[y];
}

/**
 * The bytes of `index`, with the times, inodes and sizes that `other` has for the same path, mode and object, but not
 * for the `excepted` paths. The checksum is then wrong, which git mends when it next writes the file.
 */
export function withStatData(index: Entries, other: Entries, excepted: GitPath[]): Uint8Array {
  const bytes = index.bytes.slice();
  const passedOver = new Set(excepted.map((path) => positionOf(other, path)));
  for (let mine = 0, theirs = 0; mine < index.offsets.length && theirs < other.offsets.length;) {
    const order = compareEntries(index, mine, other, theirs);
    const [to, from] = [index.offsets[mine], other.offsets[theirs]];
    let isSame = !order && !passedOver.has(theirs);
    for (let at = MODE; isSame && at < MODE + 4; at++) isSame = bytes[to + at] === other.bytes[from + at];
    for (let at = ID; isSame && at < ID + index.idLength; at++) {
      isSame = bytes[to + at] === other.bytes[from + at];
    }
    if (isSame) { for (let at = 0; at < ID; at++) bytes[to + at] = other.bytes[from + at]; }
    if (order <= 0) mine++;
    if (order >= 0) theirs++;
  }
  return bytes;
}
