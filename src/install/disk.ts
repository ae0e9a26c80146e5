import { bestEffort } from "../system/errors.ts";
import { lstat, randomName, remove, stat } from "../system/files.ts";
import { dirname, isWindows, join } from "../system/path.ts";
import { decode, encode } from "../system/text.ts";

/** A file's content: a text, or a program to copy. */
export type Content = { text: string; executable?: boolean } | { program: string };

async function hashBytes(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  // A checkout with CRLF line ends, or an editor's BOM, is not an edit.
  const plain = bytes.includes(0) ? bytes : encode(decode(bytes).replaceAll("\r\n", "\n"));
  return new Uint8Array(await crypto.subtle.digest("SHA-256", plain)).toHex();
}

/** Hard links to one large program are read once. */
const hashesByInode = new Map<string, string>();

/** The fingerprint of what stands at a path; undefined if nothing does. */
export async function hashFile(path: string): Promise<string | undefined> {
  const info = stat(path);
  if (!info?.isFile) return lstat(path) && "not a file";
  const key = `${info.dev}:${info.ino ?? path}:${info.size}:${info.mtime?.getTime()}`;
  if (!hashesByInode.has(key)) hashesByInode.set(key, await hashBytes(Deno.readFileSync(path)));
  return hashesByInode.get(key);
}

/** The fingerprint that a file with this content has. */
export async function hashContent(content: Content): Promise<string> {
  return "text" in content ? await hashBytes(encode(content.text)) : (await hashFile(content.program))!;
}

/** Gives a script back the execute bit that a copy or an archive dropped. */
export function ensureMode(path: string, content: Content): void {
  if (isWindows || ("text" in content && !content.executable)) return;
  const mode = Deno.statSync(path).mode!;
  if (!(mode & 0o100)) Deno.chmodSync(path, (mode & 0o777) | ((mode & 0o444) >> 2));
}

/** Writes by rename, so a run in progress keeps the old file. It is a hard link to `linkTarget`, where that can be. */
export function putFile(path: string, content: Content, linkTarget?: string): void {
  const draft = `${path}.${randomName(8)}.tmp`;
  Deno.mkdirSync(dirname(path), { recursive: true });
  try {
    if (!linkTarget || !bestEffort(() => (Deno.linkSync(linkTarget, draft), true))) {
      if ("text" in content) Deno.writeTextFileSync(draft, content.text);
      else Deno.copyFileSync(content.program, draft);
    }
    ensureMode(draft, content);
    Deno.renameSync(draft, path);
  } finally {
    remove(draft);
  }
}

/** Removes the folders above a site's `path` that are now empty. */
export function pruneEmptyDirs(root: string, path: string): void {
  for (let dir = dirname(path); dir !== "."; dir = dirname(dir)) {
    const full = join(root, dir);
    bestEffort(() => Deno.lstatSync(full).isDirectory && Deno.removeSync(full));
  }
}
