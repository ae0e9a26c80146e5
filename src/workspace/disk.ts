// File operations on git's paths. Deno cannot name a file that is not UTF-8, so the shell handles those.
import { FileError, systemCode } from "../system/errors.ts";
import { randomName, remove } from "../system/files.ts";
import { dirname, join } from "../system/path.ts";
import { tryLstat } from "../system/readable.ts";
import { decode, oneLine } from "../system/text.ts";
import { type GitPath, isUtf8, octal, plain } from "./git/path.ts";

/** Runs `script` in `root`, with the path in `$p` and `other` in `$2`. */
function shell(root: string, path: GitPath, script: string, other: string = ""): string {
  const args = ["-ec", `p=$(printf "./$1x"); p=\${p%x}\n${script}`, "sh", path.replace(/./gs, octal), other];
  const { success, stdout, stderr } = new Deno.Command("/bin/sh", { args, cwd: root, clearEnv: true })
    .outputSync();
  if (!success) throw new FileError(oneLine(decode(stderr)));
  return decode(stdout).trim();
}

/** The absolute path, which is exact only for a UTF-8 name. */
export function pathIn(root: string, path: GitPath): string {
  return `${root}/${plain(path)}`;
}

/** What stands at a path. A link is `other`, wherever it leads. */
export function kindAt(root: string, path: GitPath): "none" | "directory" | "other" {
  if (isUtf8(path)) {
    const info = tryLstat(pathIn(root, path));
    return !info ? "none" : info.isDirectory ? "directory" : "other";
  }
  const script = `if [ -L "$p" ]; then echo other; elif [ -d "$p" ]; then echo directory
    elif [ -e "$p" ]; then echo other; else echo none; fi`;
  return shell(root, path, script) as "none" | "directory" | "other";
}

/** Creates one directory. */
export function makeDir(root: string, path: GitPath, mode?: number): void {
  if (isUtf8(path)) Deno.mkdirSync(pathIn(root, path), { mode });
  else shell(root, path, 'mkdir "$p"');
}

/** Removes a file, a link or an empty directory. */
export function removeEntry(root: string, path: GitPath): void {
  if (isUtf8(path)) Deno.removeSync(pathIn(root, path));
  else shell(root, path, 'if [ -d "$p" ] && [ ! -L "$p" ]; then rmdir "$p"; else rm -f "$p"; fi');
}

/** Renames `file` to a path, replacing the file or link that stands there. */
export function moveTo(root: string, path: GitPath, file: string): void {
  // Given a link to a directory, `mv` would move the file into it.
  if (!isUtf8(path)) return void shell(root, path, 'if [ -d "$p" ]; then rm "$p"; fi; mv -f "$2" "$p"', file);
  const target = pathIn(root, path);
  try {
    Deno.renameSync(file, target);
  } catch (error) {
    if (!/EXDEV|E18/.test(systemCode(error) ?? "")) throw error;
    // Another file system is mounted there, so the rename must start from a copy on it.
    const draft = join(dirname(target), `.delegate-${randomName(8)}`);
    const { isSymlink, mtime } = Deno.lstatSync(file);
    try {
      if (isSymlink) Deno.symlinkSync(Deno.readLinkSync(file), draft);
      else {
        Deno.copyFileSync(file, draft);
        Deno.utimeSync(draft, mtime!, mtime!);
      }
      Deno.renameSync(draft, target);
    } finally {
      remove(draft);
    }
  }
}

/** Copies a file or link, whose name or target is not UTF-8, to the same path under `destination`. */
export function copyOddName(root: string, path: GitPath, destination: string): void {
  shell(root, path, 'if [ -L "$p" ] || [ -f "$p" ]; then cp -Pp "$p" "$2/$p"; fi', destination);
}
