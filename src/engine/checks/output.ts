// What one command prints: all of it in a log, and a part in the record.
import { bestEffort } from "../../system/errors.ts";
import { makePrivateDir, writeAll } from "../../system/files.ts";
import { dirname } from "../../system/path.ts";
import { Excerpt } from "./excerpt.ts";

const KEPT_CHARS = 4000;
/** A check that prints without end must not fill the disk. */
const MAX_LOG_BYTES = 2 ** 30;

/** Takes in a command's two streams. */
export class CommandOutput implements Disposable {
  bytes = 0;
  #log?: Deno.FsFile;
  #tail = "";
  #excerpt = new Excerpt();
  #unfinished: string[] = [];

  /** A full disk costs the log, not the check. */
  constructor(readonly path: string) {
    this.#log = bestEffort(
      () => (makePrivateDir(dirname(path)),
        Deno.openSync(path, { write: true, create: true, truncate: true, mode: 0o600 })),
    );
  }

  /** A sink for one stream. */
  sink(): (bytes: Uint8Array) => void {
    const decoder = new TextDecoder();
    const stream = this.#unfinished.push("") - 1;
    return (bytes) => {
      if (this.#log && this.bytes < MAX_LOG_BYTES) bestEffort(() => writeAll(this.#log!, bytes));
      this.bytes += bytes.length;
      const text = decoder.decode(bytes, { stream: true });
      this.#tail = (this.#tail + text).slice(-KEPT_CHARS);
      const lines = (this.#unfinished[stream] + text).split("\n");
      this.#unfinished[stream] = lines.pop()!.slice(0, KEPT_CHARS);
      for (const line of lines) this.#excerpt.add(line);
    };
  }

  /** The last line so far. */
  get lastLine(): string {
    return this.#tail.trimEnd().split("\n").at(-1)!;
  }

  /** Its end or, for a failure that printed more than is kept, the lines that name and explain that. */
  text(hasFailed: boolean): string {
    if (!hasFailed || this.bytes <= KEPT_CHARS) return this.#tail.toWellFormed().trimEnd();
    for (const line of this.#unfinished.splice(0)) this.#excerpt.add(line);
    return this.#excerpt.lines(KEPT_CHARS).join("\n");
  }

  [Symbol.dispose](): void {
    this.#log?.close();
  }
}
