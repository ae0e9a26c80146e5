import { encode } from "../../system/text.ts";

/** Calls `found` for each marker in `bytes`, in order, with its position and its index. */
export type MarkerSearch = (bytes: Uint8Array, found: (at: number, marker: number) => void) => void;

function standsAt(bytes: Uint8Array, start: number, pattern: Uint8Array): boolean {
  let matched = 0;
  while (matched < pattern.length && bytes[start + matched] === pattern[matched]) matched++;
  return matched === pattern.length;
}

/**
 * Searches undecoded bytes for several texts at once (Wu-Manber). The two bytes at the end of a window
 * say how far it can jump, so most of a stream is never looked at. Longer markers give longer jumps.
 */
export function markerSearch(markers: string[]): MarkerSearch {
  if (!markers.length) return () => {};
  const patterns = markers.map(encode);
  const last = Math.min(255, ...patterns.map((pattern) => pattern.length)) - 1;
  const jumps = new Uint8Array(65536).fill(last);
  for (const pattern of patterns) {
    for (let at = 1; at <= last; at++) {
      const pair = pattern[at - 1] << 8 | pattern[at];
      jumps[pair] = Math.min(jumps[pair], last - at);
    }
  }
  return (bytes, found) => {
    for (let end = last, size = bytes.length; end < size;) {
      const jump = jumps[bytes[end - 1] << 8 | bytes[end]];
      if (jump === 0) {
        for (let marker = 0; marker < patterns.length; marker++) {
          if (standsAt(bytes, end - last, patterns[marker])) found(end - last, marker);
        }
      }
      end += jump || 1;
    }
  };
}
