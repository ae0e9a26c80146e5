import { homeDir } from "../system/files.ts";
import { findOwnTempDirs } from "../system/own_temp.ts";
import { basename, isAbsolute, isWindows, join, resolve } from "../system/path.ts";

/** The store's name under the temporary directory, where it goes when its own place is read-only. */
export const TEMP_STORE = "delegate-store";

/** Where the store belongs; undefined for a user with no home. */
export function preferredStore(): string | undefined {
  const chosen = Deno.env.get("DELEGATE_HOME");
  if (chosen) return resolve(chosen);
  const state = Deno.env.get(isWindows ? "LOCALAPPDATA" : "XDG_STATE_HOME");
  if (state && isAbsolute(state)) return join(state, "delegate");
  const home = homeDir();
  const below = Deno.build.os === "darwin" ? "Library/Application Support" : ".local/state";
  return home && resolve(home, below, "delegate");
}

/** Every place that may hold this user's runs. */
export function allStores(): string[] {
  const preferred = preferredStore();
  return [...preferred ? [preferred] : [], ...findOwnTempDirs(TEMP_STORE)];
}

/** A file name for any text: a readable part, and a 64-bit FNV-1a hash that tells texts apart. */
export function keyFor(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (let at = 0; at < text.length; at++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(at))) * 0x100000001b3n);
  }
  return `${basename(text).replace(/[^\w-]+/g, "_").slice(0, 32)}-${hash.toString(36)}`;
}
