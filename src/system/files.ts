import { bestEffort, DelegateError, ifExists } from "./errors.ts";
import { dirname, resolve } from "./path.ts";
import { decode, encode, parseJson, quote } from "./text.ts";

/** Creates a directory, and any missing parents, for this user alone. */
export function makePrivateDir(path: string): void {
  Deno.mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Writes a file for this user alone. */
export function writePrivate(path: string, content: string | Uint8Array): void {
  Deno.writeFileSync(path, typeof content === "string" ? encode(content) : content, { mode: 0o600 });
}

/** Writes a private file by rename, so that a reader sees the old content or the new, never a part. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${randomName(8)}.tmp`;
  try {
    writePrivate(draft, content);
    Deno.renameSync(draft, path);
  } catch (error) {
    remove(draft);
    throw error;
  }
}

/** Publishes a value as indented JSON. */
export function replaceJson(path: string, value: unknown): void {
  replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

/** Removes a file or a tree if it can. */
export function remove(path: string): void {
  bestEffort(() => Deno.removeSync(path, { recursive: true }));
}

/** A file's text, or undefined if it is missing. */
export function readText(path: string): string | undefined {
  return ifExists(() => Deno.readTextFileSync(path));
}

/** A JSON file's value, of a shape that the caller must check; undefined if it is missing or no JSON. */
// deno-lint-ignore no-explicit-any
export function readJson(path: string): any {
  return parseJson(readText(path)?.replace(/^\ufeff/, "") ?? "");
}

/** What stands at a path, following links; undefined if nothing does. */
export function stat(path: string): Deno.FileInfo | undefined {
  return ifExists(() => Deno.statSync(path));
}

/** What stands at a path, not following a link; undefined if nothing does. */
export function lstat(path: string): Deno.FileInfo | undefined {
  return ifExists(() => Deno.lstatSync(path));
}

/** A directory that a user named from `cwd`, as an absolute path; `label` says where they named it. */
export function existingDirectory(cwd: string, path: string, label: string): string {
  if (stat(resolve(cwd, path))?.isDirectory) return resolve(cwd, path);
  throw new DelegateError(`${label} ${quote(path)} is not a directory: name one that exists`);
}

/** The names in a directory; none if it is missing. */
export function listNames(path: string): string[] {
  return ifExists(() => Array.from(Deno.readDirSync(path), (entry) => entry.name)) ?? [];
}

/** Writes every byte, which one `write` need not do. */
export function writeAll(file: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length;) done += file.writeSync(bytes.subarray(done));
}

/** The bytes of an open file from `start` up to `end`, or up to its end if that comes first. */
export function readRange(file: Deno.FsFile, start: number, end: number): Uint8Array {
  const bytes = new Uint8Array(end - start);
  file.seekSync(start, Deno.SeekMode.Start);
  let done = 0;
  for (let count; done < bytes.length && (count = file.readSync(bytes.subarray(done)));) done += count;
  return bytes.subarray(0, done);
}

/** Random lower-case letters and digits. */
export function randomName(length: number): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(length)), (n) => (n % 36).toString(36)).join("");
}

/** The last `limit` bytes of a file as text, and the file's size. A missing file is empty. */
export function readTail(path: string, limit: number): { text: string; size: number } {
  using file = ifExists(() => Deno.openSync(path));
  const size = file?.statSync().size ?? 0;
  return { text: file ? decode(readRange(file, Math.max(0, size - limit), size)) : "", size };
}

/** Opens a private file, which is made if it is missing, to take a lock on. */
export function openLockFile(path: string): Deno.FsFile {
  makePrivateDir(dirname(path));
  return Deno.openSync(path, { write: true, create: true, mode: 0o600 });
}

/** A new private directory in `parent`, which is removed when it is disposed of. */
export function makeScratchDir(parent: string, prefix: string): Disposable & { path: string } {
  const path = Deno.makeTempDirSync({ dir: parent, prefix });
  return { path, [Symbol.dispose]: () => remove(path) };
}
