import { basename } from "./path.ts";

/** A file name for any text: a readable part, and a 64-bit FNV-1a hash that tells texts apart. */
export function keyFor(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let at = 0; at < text.length; at++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(at))) * 0x100000001b3n);
  }
  return `${basename(text).replace(/[^\w-]+/g, "_").slice(0, 32)}-${hash.toString(36)}`;
}
