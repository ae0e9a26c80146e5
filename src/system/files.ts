import { attempt } from "./errors.ts";
import { delimiter, isAbsolute, isWindows, join } from "./path.ts";
import { encode } from "./text.ts";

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
  attempt(() => Deno.removeSync(path, { recursive: true }));
}

/** A file's text, or undefined if it cannot be read. */
export function readText(path: string): string | undefined {
  return attempt(() => Deno.readTextFileSync(path));
}

/** A JSON file's value, of a shape that the caller must check; undefined if it cannot be read or parsed. */
// deno-lint-ignore no-explicit-any
export function readJson(path: string): any {
  return attempt(() => JSON.parse(Deno.readTextFileSync(path).replace(/^\ufeff/, "")));
}

/** What stands at a path, following links; undefined if nothing does. */
export function stat(path: string): Deno.FileInfo | undefined {
  return attempt(() => Deno.statSync(path));
}

/** The names in a directory; none if it cannot be read. */
export function listNames(path: string): string[] {
  return attempt(() => Array.from(Deno.readDirSync(path), (entry) => entry.name)) ?? [];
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

/** The system's directory for temporary files. */
export function tempDir(): string {
  return Deno.env.get("TMPDIR") || (isWindows && Deno.env.get("TEMP")) || "/tmp";
}

/** The user's home directory, if the environment names one. */
export function homeDir(): string | undefined {
  return Deno.env.get(isWindows ? "USERPROFILE" : "HOME") || undefined;
}

/** Every program of a name on PATH, in order. Relative entries are skipped: they would run a repository's own files. */
export function* findPrograms(name: string): Generator<string, undefined> {
  const endings = isWindows ? [".exe", ".cmd"] : [""];
  // Bash also finds what lies in a `~/bin` that was quoted.
  const directories = (Deno.env.get("PATH") ?? "").split(delimiter)
    .map((directory) => directory.replace(/^~(?=\/|$)/, () => homeDir() ?? "~"));
  const places = isAbsolute(name) ? [name] : directories.filter(isAbsolute)
    .flatMap((directory) => endings.map((ending) => join(directory, name + ending)));
  for (const path of places) {
    const info = stat(path);
    if (info?.isFile && (isWindows || (info.mode! & 0o111) !== 0)) yield path;
  }
}

/** The program that a name runs; undefined if there is none. */
export function findProgram(name: string): string | undefined {
  return findPrograms(name).next().value;
}
