import { encode } from "../../system/text.ts";

/** Calls `found` for each marker in `bytes`, in order, with its position and its index. */
export type MarkerSearch = (bytes: Uint8Array, found: (at: number, marker: number) => void) => void;

/** How many bytes are looked at in one step. No marker may be shorter. */
const SAMPLE = 4;
const SLOT_BITS = 13;

function slotAt(view: DataView, at: number): number {
  return Math.imul(view.getInt32(at, true), 0x9e3779b1) >>> 32 - SLOT_BITS;
}

/** The position of the next sample that has a slot, or one past `last`. Most of a long stream's time is spent here. */
function nextHit(view: DataView, slots: Uint16Array, at: number, last: number, stride: number): number {
  for (; at + 3 * stride <= last; at += 4 * stride) {
    const any = slots[slotAt(view, at)] | slots[slotAt(view, at + stride)] |
      slots[slotAt(view, at + 2 * stride)] | slots[slotAt(view, at + 3 * stride)];
    if (any) break;
  }
  while (at <= last && !slots[slotAt(view, at)]) at += stride;
  return at;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function standsAt(bytes: Uint8Array, start: number, pattern: Uint8Array): boolean {
  if (start < 0 || start + pattern.length > bytes.length) return false;
  let matched = 0;
  while (matched < pattern.length && bytes[start + matched] === pattern[matched]) matched++;
  return matched === pattern.length;
}

/**
 * Searches undecoded bytes for several texts at once. It hashes samples at a stride so short that every marker
 * holds one, and compares only where a sample may be part of a marker. Longer markers give a longer stride.
 */
export function markerSearch(markers: string[]): MarkerSearch {
  if (!markers.length) return () => {};
  const patterns = markers.map(encode);
  const stride = Math.min(...patterns.map((pattern) => pattern.length)) - SAMPLE + 1;
  if (stride < 1) throw new RangeError(`a marker must have at least ${SAMPLE} bytes: ${markers.join(" ")}`);
  /** For each slot, its position in `candidates`, or 0. */
  const slots = new Uint16Array(1 << SLOT_BITS);
  const candidates: { marker: number; offset: number }[][] = [[]];
  // The larger the offset, the earlier the marker starts.
  for (let offset = stride - 1; offset >= 0; offset--) {
    patterns.forEach((pattern, marker) => {
      const slot = slotAt(viewOf(pattern), offset);
      slots[slot] ||= candidates.push([]) - 1;
      candidates[slots[slot]].push({ marker, offset });
    });
  }
  return (bytes, found) => {
    const view = viewOf(bytes);
    const last = bytes.length - SAMPLE;
    for (let at = 0; (at = nextHit(view, slots, at, last, stride)) <= last; at += stride) {
      const slot = slots[slotAt(view, at)];
      for (let number = 0; number < candidates[slot].length; number++) {
        const { marker, offset } = candidates[slot][number];
        if (standsAt(bytes, at - offset, patterns[marker])) found(at - offset, marker);
      }
    }
  };
}
