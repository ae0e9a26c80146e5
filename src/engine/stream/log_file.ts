import { bestEffort } from "../../system/errors.ts";
import { readRange, remove, stat, writeAll } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { decode } from "../../system/text.ts";

/**
 * One of a worker's output streams, kept in the store and shown in the caller's directory too.
 * A hard link serves for both; across file systems the bytes are written twice.
 */
export class LogFile implements Disposable {
  readonly path: string;
  readonly file: Deno.FsFile;
  size = 0;
  #shownAt?: string;
  #copy?: Deno.FsFile;

  constructor(name: string, storeDir: string, outDir?: string) {
    const create = { append: true, createNew: true, mode: 0o600 };
    this.path = join(storeDir, name);
    this.file = Deno.openSync(this.path, { ...create, read: true });
    if (!outDir) return;
    this.#shownAt = join(outDir, name);
    remove(this.#shownAt);
    if (!this.#link()) this.#copy = Deno.openSync(this.#shownAt, create);
  }

  #link(): boolean {
    return bestEffort(() => (Deno.linkSync(this.path, this.#shownAt!), true)) ?? false;
  }

  append(bytes: Uint8Array): void {
    writeAll(this.file, bytes);
    if (this.#copy) writeAll(this.#copy, bytes);
    this.size += bytes.length;
  }

  /** The text of the last `limit` bytes, none of them from before `start`. */
  tail(limit: number, start: number = 0): string {
    return decode(readRange(this.file, Math.max(start, this.size - limit), this.size));
  }

  /** Puts the caller's file back if the worker deleted it. */
  restore(): void {
    if (this.#shownAt && !stat(this.#shownAt) && !this.#link()) Deno.copyFileSync(this.path, this.#shownAt);
  }

  [Symbol.dispose](): void {
    this.file.close();
    this.#copy?.close();
  }
}
