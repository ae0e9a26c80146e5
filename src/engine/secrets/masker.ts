import { decode, encode, joinBytes } from "../../system/text.ts";
import { sameBytes } from "../../workspace/edit.ts";
import { type MarkerSearch, markerSearch } from "../stream/marker_search.ts";

/** What stands in a secret's place. It needs no escape in JSON. */
const MASK = "[masked]";

/** Takes a stream's bytes, and passes them on with its secrets masked. */
export interface MaskedStream {
  /** It is done with the bytes when it returns. */
  write(bytes: Uint8Array): void;
  /** Passes on what was held back, as it could have been the start of a secret. */
  end(): void;
}

interface Match {
  start: number;
  end: number;
  value: string;
}

/** A value as it is, in JSON, in JSON within JSON, and in a URL. */
function spellings(value: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  return [
    ...new Set([value, inJson(value), inJson(inJson(value)), encodeURIComponent(value.toWellFormed())]),
  ];
}

/** Finds and masks some values. `isSecret` has the last word on each, and is asked only of one that turns up. */
export class Masker {
  #patterns: { bytes: Uint8Array; value: string }[];
  #search: MarkerSearch;
  /** The patterns by their first byte. */
  #starting: Map<number, Uint8Array[]>;
  #longest: number;

  constructor(values: string[], private isSecret: (value: string) => boolean) {
    const texts = values.flatMap((value) => spellings(value).map((text) => ({ text, value })));
    this.#patterns = texts.map(({ text, value }) => ({ bytes: encode(text), value }));
    this.#search = markerSearch(texts.map(({ text }) => text));
    this.#starting = Map.groupBy(this.#patterns.map(({ bytes }) => bytes), (bytes) => bytes[0]);
    this.#longest = this.#patterns.reduce((most, { bytes }) => Math.max(most, bytes.length), 0);
  }

  /** The secrets in some bytes, in order. They may overlap. */
  find(bytes: Uint8Array): Match[] {
    const matches: Match[] = [];
    this.#search(bytes, (start, number) => {
      const { bytes: { length }, value } = this.#patterns[number];
      if (this.isSecret(value)) matches.push({ start, end: start + length, value });
    });
    return matches;
  }

  /** Where the end of `bytes` may be the first part of a secret; else their length. */
  #openFrom(bytes: Uint8Array): number {
    for (let at = Math.max(0, bytes.length - this.#longest + 1); at < bytes.length; at++) {
      for (const pattern of this.#starting.get(bytes[at]) ?? []) {
        const rest = bytes.length - at;
        if (pattern.length <= rest || pattern[rest - 1] !== bytes[bytes.length - 1]) continue;
        if (sameBytes(pattern.subarray(0, rest), bytes.subarray(at))) return at;
      }
    }
    return bytes.length;
  }

  /** A stream into `sink`. */
  stream(sink: (bytes: Uint8Array) => void): MaskedStream {
    if (!this.#patterns.length) return { write: sink, end() {} };
    const mask = encode(MASK);
    let held = new Uint8Array();
    /** How many of the held bytes a mask has stood for already. */
    let covered = 0;
    // A new buffer for each chunk would make memory grow with the stream, until it is collected.
    let buffer = new Uint8Array();
    const pass = (bytes: Uint8Array, upTo: number): void => {
      const parts: Uint8Array[] = [];
      let done = covered;
      for (const { start, end } of this.find(bytes).filter(({ start }) => start < upTo)) {
        if (start >= done) parts.push(bytes.subarray(done, start), mask);
        done = Math.max(done, end);
      }
      const rest = bytes.subarray(done, upTo);
      [held, covered] = [bytes.slice(upTo), Math.max(0, done - upTo)];
      if (parts.length || rest.length) sink(parts.length ? joinBytes([...parts, rest]) : rest);
    };
    return {
      write: (bytes) => {
        if (held.length) {
          const length = held.length + bytes.length;
          if (buffer.length < length) buffer = new Uint8Array(length + this.#longest);
          buffer.set(held);
          buffer.set(bytes, held.length);
          bytes = buffer.subarray(0, length);
        }
        pass(bytes, this.#openFrom(bytes));
      },
      end: () => pass(held, held.length),
    };
  }

  /** A text with its secrets masked. */
  mask(text: string): string {
    const bytes = this.#patterns.length ? encode(text) : undefined;
    if (!bytes || !this.find(bytes).length) return text;
    const parts: Uint8Array[] = [];
    const stream = this.stream((part) => parts.push(part));
    stream.write(bytes);
    stream.end();
    return decode(joinBytes(parts));
  }
}
