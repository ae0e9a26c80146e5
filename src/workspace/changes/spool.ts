import { readRange, remove, writeAll } from "../../system/files.ts";
import { type FileState, MAX_FILE_BYTES } from "../file_state.ts";

/** Past this total, files are fingerprinted, not copied. */
export const MAX_SPOOL_BYTES = 2 ** 30;

/** Where some bytes start and end in a spool. */
export type Span = [start: number, end: number];

/** A file as it was, with the place of its copy if one was made. */
export interface Captured extends FileState {
  span?: Span;
}

/**
 * Holds file contents in one file. That is quicker than a file each, and while it is open a worker's `git clean`
 * cannot take it from us. Without a `path` it has no name, so nothing stays behind if we are killed.
 */
export class Spool {
  #file?: Deno.FsFile;
  size = 0;

  constructor(readonly dir: string, readonly path?: string) {}

  #open(): Deno.FsFile {
    if (this.#file) return this.#file;
    const path = this.path ?? Deno.makeTempFileSync({ dir: this.dir });
    this.#file = Deno.openSync(path, { read: true, append: true, create: true, mode: 0o600 });
    this.size = this.#file.statSync().size;
    if (!this.path) remove(path);
    return this.#file;
  }

  /** Stores bytes, or none of them if the disk is full. */
  append(bytes: Uint8Array): Span {
    const file = this.#open();
    const start = this.size;
    try {
      writeAll(file, bytes);
    } catch (error) {
      this.truncate(start);
      throw error;
    }
    return [start, this.size += bytes.length];
  }

  read(span: Span): Uint8Array {
    return readRange(this.#open(), ...span);
  }

  /** Stores bytes, and returns the way to read them again. */
  keep(bytes: Uint8Array): () => Uint8Array {
    const span = this.append(bytes);
    return () => this.read(span);
  }

  /** A file's state that reads from its copy here. */
  withCopy(state: Omit<Captured, "read">): Captured {
    return { ...state, read: () => state.span && this.read(state.span) };
  }

  /** Copies a file, if it fits. */
  capture(state: FileState): Captured {
    const fits = state.size <= MAX_FILE_BYTES && this.size + state.size <= MAX_SPOOL_BYTES;
    const bytes = fits ? state.read() : undefined;
    return this.withCopy({ ...state, unreadable: fits && !bytes, span: bytes && this.append(bytes) });
  }

  /** Drops all but the first `size` bytes. */
  truncate(size: number): void {
    this.#file?.truncateSync(this.size = size);
  }

  close(): void {
    this.#file?.close();
    this.#file = undefined;
  }
}
