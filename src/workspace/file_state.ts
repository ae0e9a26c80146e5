import { isFileFault, isMissing } from "../system/errors.ts";
import { remove } from "../system/files.ts";
import { join } from "../system/path.ts";
import { ifReadable, mayBeDirectory } from "../system/readable.ts";
import { encode } from "../system/text.ts";
import type { Version } from "./edit.ts";
import { type GitPath, isUtf8, octal, parents, plain } from "./git/path.ts";

/** A larger file is fingerprinted, not copied. */
export const MAX_FILE_BYTES = 50 * 2 ** 20;

/** The mode of a symbolic link. A file's is `0o100000` plus its permissions. */
export const SYMLINK = 0o120000;

/** A file or a symbolic link, as it is on disk. */
export interface FileState {
  mode: number;
  size: number;
  /** Differs after any write. Empty if that cannot be told without reading. */
  signature: string;
  changedAtMs: number;
  /** Set once a read has failed. */
  unreadable?: boolean;
  /** The content or the link's target; undefined if it is too large or cannot be read. */
  read(): Uint8Array | undefined;
}

/** A fingerprint from metadata. It holds the change time, which no writer can put back. */
export function signature(info: Deno.FileInfo | undefined): string {
  return info
    ? `${info.mode} ${info.size} ${info.ino} ${info.mtime?.getTime()} ${info.ctime?.getTime()}`
    : "";
}

/** The mode that git would record. */
export function gitMode(mode: number): number {
  return mode === SYMLINK ? mode : mode & 0o100 ? 0o100755 : 0o100644;
}

function stateAt(file: string): FileState | undefined {
  let info: Deno.FileInfo;
  try {
    info = Deno.lstatSync(file);
  } catch (error) {
    if (!isFileFault(error)) throw error;
    // A file that we may not look at has not been deleted.
    return isMissing(error) ? undefined : unreadable();
  }
  if (!info.isFile && !info.isSymlink) return undefined;
  const { isSymlink, size } = info;
  return {
    mode: isSymlink ? SYMLINK : 0o100000 | (info.mode ?? 0o644) & 0o777,
    size,
    signature: signature(info),
    changedAtMs: info.ctime?.getTime() ?? Infinity,
    read: () =>
      size > MAX_FILE_BYTES
        ? undefined
        : ifReadable(() => isSymlink ? encode(Deno.readLinkSync(file)) : Deno.readFileSync(file)),
  };
}

function unreadable(): FileState {
  return { mode: 0o100644, size: 0, signature: "", changedAtMs: Infinity, read: () => undefined };
}

// Exits with 3 if no file is there, and with 4 if a directory above it may not be entered.
const COPY = `p=$(printf "./$1x"); p=\${p%x}; d=\${p%/*}
while [ "$d" != . ]; do [ -L "$d" ] && exit 3; [ -d "$d" ] && [ ! -x "$d" ] && exit 4; d=\${d%/*}; done
[ -L "$p" ] || [ -f "$p" ] || exit 3
[ -L "$p" ] || [ $(wc -c < "$p") -le ${MAX_FILE_BYTES} ] && cp -Pp "$p" "$2"`;

// Deno cannot name such a file, so the shell copies it to a name that it can.
function stateOfOddName(root: string, path: GitPath, dir: string): FileState | undefined {
  const copy = join(dir, "odd-name");
  const args = ["-c", COPY, "sh", path.replace(/./gs, octal), copy];
  if (new Deno.Command("/bin/sh", { args, cwd: root, clearEnv: true }).outputSync().code === 3) {
    return undefined;
  }
  const state = stateAt(copy) ?? unreadable();
  const bytes = state.read();
  remove(copy);
  return { ...state, signature: "", read: () => bytes };
}

/** Looks at files under `root` as git does: nothing lies beyond a symbolic link. Use it for one pass only. */
export function fileReader(root: string, dir: string): (path: GitPath) => FileState | undefined {
  const known = new Map<GitPath, boolean>();
  const isDirectory = (parent: GitPath): boolean => {
    if (!known.has(parent)) {
      known.set(parent, mayBeDirectory(`${root}/${plain(parent.slice(0, -1))}`));
    }
    return known.get(parent)!;
  };
  return (path) => {
    if (!isUtf8(path)) return stateOfOddName(root, path, dir);
    return parents(path).every(isDirectory) ? stateAt(`${root}/${plain(path)}`) : undefined;
  };
}

/** Like `fileReader`, for files that are used before they can change: a regular one is named, whatever its size. */
export function liveReader(root: string, dir: string): (path: GitPath) => (FileState & Version) | undefined {
  const look = fileReader(root, dir);
  return (path) => {
    const state = look(path);
    return state?.signature && state.mode !== SYMLINK
      ? { ...state, file: `${root}/${plain(path)}`, keep: "copy" }
      : state;
  };
}
