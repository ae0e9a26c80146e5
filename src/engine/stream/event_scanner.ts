import type { Reader, WorkerEvent } from "../../agents/events.ts";
import { readRange } from "../../system/files.ts";
import { decode } from "../../system/text.ts";
import { type MarkerSearch, markerSearch } from "./marker_search.ts";
import { type Marker, markersOf } from "./markers.ts";
import { parseObject } from "./parse_line.ts";
import { readLine, readSession } from "./read_line.ts";

const NEWLINE = 10;
const NOTHING = new Uint8Array();
const BLOCK = 65536;
/** At least as long as any marker. */
const SEAM = 40;
/** Lines that a flood may hide are parsed up to this much at once, and this much a second: far above a model's pace. */
const BURST = 2 * 1024 ** 2;
const MAX_LINE = 256 * 1024 ** 2;

/**
 * Picks the events that matter out of a stream that is being written to `file`. It keeps positions,
 * not text, and reads a wanted line back from the file, so a line that is not wanted costs no memory.
 */
export class EventScanner {
  /** Whether events were passed over, which leaves counts short. */
  skipped = false;
  #search: MarkerSearch;
  #kinds: Marker["kind"][];
  #seam = new Uint8Array(2 * SEAM);
  #size: number;
  /** Everything before this position has been dealt with. */
  #done: number;
  /** A wanted line that has not been read yet. Its end is -1 until it arrives. */
  #open?: { at: number; end: number; essential: boolean };
  /** Where each `latest` marker was last seen; -1 if never, or if that line has been read. */
  #lastSeen: number[];
  /** Likewise for any field that names the session. */
  #sessionSeen = -1;
  /** The end of the stream, while it is still in memory. */
  #chunk: Uint8Array = NOTHING;
  #allowance = BURST;

  /** The stream begins at `start` in the file. */
  constructor(
    private file: Deno.FsFile,
    private start: number,
    private reader: Reader,
    private onEvent: (event: WorkerEvent) => void,
  ) {
    const markers = markersOf(reader);
    this.#kinds = markers.map(({ kind }) => kind);
    this.#search = markerSearch(markers.map(({ text }) => text));
    this.#lastSeen = this.#kinds.map(() => -1);
    this.#size = this.#done = start;
  }

  /** Takes the next bytes, once they are in the file. */
  feed(chunk: Uint8Array): void {
    const base = this.#size;
    this.#size += chunk.length;
    this.#chunk = chunk;
    if (this.#open) this.#open.end = this.#endInChunk(base);

    // A marker may lie across two chunks.
    const head = chunk.subarray(0, SEAM);
    this.#seam.set(head, SEAM);
    const lineBegins = this.#seam.lastIndexOf(NEWLINE, SEAM - 1);
    this.#search(this.#seam.subarray(0, SEAM + head.length), (at, marker) => {
      if (at > lineBegins && at < SEAM) this.#found(base - SEAM + at, marker);
    });
    if (chunk.length >= SEAM) this.#seam.set(chunk.subarray(-SEAM));
    else this.#seam.copyWithin(0, head.length, SEAM + head.length);

    this.#search(chunk, (at, marker) => this.#found(base + at, marker));
    if (this.#open && this.#open.end >= 0) this.#readOpenLine();
    this.#chunk = NOTHING;
  }

  /** Notes that time has passed. A whole event that still lacks its newline is read now. */
  tick(ms: number): void {
    this.#allowance = Math.min(BURST, this.#allowance + BURST * ms / 1000);
    if (!this.#open?.essential) return;
    const start = this.#startOfLine(this.#open.at, Math.max(this.#done, this.#size - BURST));
    if (this.#size - start >= BURST) return;
    if (!parseObject(decode(readRange(this.file, start, this.#size)))) return;
    this.#open.end = this.#size;
    this.#readOpenLine();
  }

  /** Reads what is left once the stream has ended. */
  finish(): void {
    if (this.#open) {
      this.#open.end = this.#size;
      this.#readOpenLine();
    }
    let readUpTo = this.start;
    for (const at of this.#lastSeen.toSorted((a, b) => a - b)) {
      if (at >= readUpTo) this.#read(this.#startOfLine(at, readUpTo), readUpTo = this.#endOfLine(at));
    }
    if (this.#sessionSeen < readUpTo) return;
    const [start, end] = [this.#startOfLine(this.#sessionSeen, readUpTo), this.#endOfLine(this.#sessionSeen)];
    // Many events name the session, so it is not worth reading a huge line for.
    if (end - start <= BURST) readSession(this.reader, decode(this.#bytes(start, end))).forEach(this.onEvent);
  }

  #found(at: number, marker: number): void {
    if (this.#open && this.#open.end >= 0 && this.#open.end < at) this.#readOpenLine();
    const kind = this.#kinds[marker];
    if (at < this.#done) return;
    if (kind === "latest") this.#lastSeen[marker] = at;
    if (kind === "session") this.#sessionSeen = at;
    else if (this.#open) this.#open.essential ||= kind === "always";
    else if (kind !== "always" && this.#allowance <= 0) this.skipped = true;
    else this.#open = { at, end: this.#endInChunk(at), essential: kind === "always" };
  }

  #readOpenLine(): void {
    const { at, end, essential } = this.#open!;
    const start = this.#startOfLine(at, this.#done);
    this.#open = undefined;
    this.#done = end;
    if (!essential && end - start > BURST) {
      this.skipped = true;
      return;
    }
    if (!essential) this.#allowance -= end - start + 256;
    this.#lastSeen = this.#lastSeen.map((seen) => seen < start ? seen : -1);
    if (this.#sessionSeen >= start) this.#sessionSeen = -1;
    this.#read(start, end);
  }

  #read(start: number, end: number): void {
    if (end - start > MAX_LINE) throw new RangeError("the worker sent an event over the limit of 256 MiB");
    for (const event of readLine(this.reader, decode(this.#bytes(start, end))) ?? []) this.onEvent(event);
  }

  #bytes(start: number, end: number): Uint8Array {
    const base = this.#size - this.#chunk.length;
    return start >= base ? this.#chunk.subarray(start - base, end - base) : readRange(this.file, start, end);
  }

  #startOfLine(at: number, earliest: number): number {
    for (let end = at, step = 512; end > earliest; end -= step, step = BLOCK) {
      const from = Math.max(earliest, end - step);
      const found = this.#bytes(from, end).lastIndexOf(NEWLINE);
      if (found >= 0) return from + found + 1;
    }
    return earliest;
  }

  #endInChunk(at: number): number {
    const base = this.#size - this.#chunk.length;
    const found = this.#chunk.indexOf(NEWLINE, Math.max(0, at - base));
    return found < 0 ? -1 : base + found;
  }

  #endOfLine(at: number): number {
    for (let from = at; from < this.#size; from += BLOCK) {
      const found = readRange(this.file, from, Math.min(this.#size, from + BLOCK)).indexOf(NEWLINE);
      if (found >= 0) return from + found;
    }
    return this.#size;
  }
}
