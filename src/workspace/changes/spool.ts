import { readRange, remove, writeAll } from "../../system/files.ts";

/** Past this total, dirty files are fingerprinted, not copied. */
export const MAX_SPOOL_BYTES = 2 ** 30;

/**
 * Holds file contents in one unnamed file. That is quicker than a file each, a worker's `git clean` cannot
 * remove it, and nothing stays behind if we are killed.
 */
export class Spool {
  #file?: Deno.FsFile;
  size = 0;

  constructor(readonly dir: string) {}

  /** Stores bytes, and returns the way to read them again. */
  keep(bytes: Uint8Array): () => Uint8Array {
    if (!this.#file) {
      const path = Deno.makeTempFileSync({ dir: this.dir });
      this.#file = Deno.openSync(path, { read: true, append: true });
      remove(path);
    }
    const file = this.#file;
    const start = this.size;
    writeAll(file, bytes);
    const end = this.size += bytes.length;
    return () => readRange(file, start, end);
  }

  close(): void {
    this.#file?.close();
    this.#file = undefined;
  }
}
