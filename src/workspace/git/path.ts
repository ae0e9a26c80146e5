import { decode, encode } from "../../system/text.ts";

/** A path as git has it, relative to a root. One character stands for one byte, as names need not be UTF-8. */
export type GitPath = string;

const NOT_ASCII = /[^\x00-\x7f]/;
const ESCAPES = '\x07a\bb\tt\nn\vv\ff\rr""\\\\';

/** One character for each byte. */
export function fromBytes(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) {
    text += Reflect.apply(String.fromCharCode, null, bytes.subarray(at, at + 8192));
  }
  return text;
}

/** One byte for each character. */
export function toBytes(text: string): Uint8Array {
  return NOT_ASCII.test(text) ? Uint8Array.from(text, (byte) => byte.charCodeAt(0)) : encode(text);
}

/** The git path that a text spells. */
export function toGitPath(text: string): GitPath {
  return NOT_ASCII.test(text) ? fromBytes(encode(text)) : text;
}

/** A path as text. Bytes that are not UTF-8 become U+FFFD. */
export function plain(path: GitPath): string {
  if (!NOT_ASCII.test(path)) return path;
  // The slash keeps a leading U+FEFF from being taken for a BOM.
  return decode(toBytes(`/${path}`)).slice(1);
}

/** Whether `plain` loses nothing, so that Deno's file calls can reach the path. */
export function isUtf8(path: GitPath): boolean {
  return toGitPath(plain(path)) === path;
}

/** A byte as a backslash and three octal digits. */
export function octal(byte: string): string {
  return `\\${byte.charCodeAt(0).toString(8).padStart(3, "0")}`;
}

/** A path as `git status --porcelain` prints it and `git fast-import` reads it. */
export function quoted(path: GitPath): string {
  const escaped = path.replace(/[^ -~]|["\\]/g, (byte) => {
    const at = ESCAPES.indexOf(byte);
    return at < 0 ? octal(byte) : `\\${ESCAPES[at + 1]}`;
  });
  return escaped !== path || path.includes(" ") ? `"${escaped}"` : path;
}

/** The directories above a path, outermost first, each with its trailing slash. */
export function parents(path: GitPath): GitPath[] {
  const found: GitPath[] = [];
  for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1)) found.push(path.slice(0, at + 1));
  return found;
}

/** Whether a set holds the path, or a directory above it (written with a trailing slash). */
export function covers(set: { has(path: GitPath): boolean; size: number }, path: GitPath): boolean {
  return set.size > 0 && (set.has(path) || parents(path).some((parent) => set.has(parent)));
}

/** Paths as `-z` gives and takes them. */
export function splitPaths(bytes: Uint8Array): GitPath[] {
  return fromBytes(bytes).split("\0").slice(0, -1);
}

export function joinPaths(paths: GitPath[]): Uint8Array {
  return toBytes(paths.map((path) => `${path}\0`).join(""));
}

/** Orders by path, as git does. */
export function byPath(a: { path: GitPath }, b: { path: GitPath }): number {
  return a.path < b.path ? -1 : 1;
}
