import { catching } from "./errors.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder();

/** UTF-8 bytes of a text. */
export function encode(text: string): Uint8Array<ArrayBuffer> {
  return encoder.encode(text);
}

/** Text from UTF-8 bytes. Invalid bytes become U+FFFD, and a leading BOM is dropped. */
export function decode(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** The value of a JSON text, of a shape that the caller must check; undefined if it is no JSON. */
// deno-lint-ignore no-explicit-any
export function parseJson(text: string): any {
  return text ? catching((error) => error instanceof SyntaxError, () => JSON.parse(text)) : undefined;
}

/** Shows control characters as pictures (␛), so that nobody's text can drive a terminal. */
export function printable(text: string): string {
  return text.replace(
    /\r\n|[\x00-\x08\x0b-\x1f\x7f-\x9f]/g,
    (found) =>
      found === "\r\n" ? "\n" : found < " " ? String.fromCharCode(0x2400 + found.charCodeAt(0)) : "\ufffd",
  );
}

/** A text as one printable line of at most `limit` characters. */
export function oneLine(text: string, limit: number = 300): string {
  const line = printable(text.trimStart().slice(0, limit * 8)).replace(/\s+/g, " ").trimEnd();
  return line.length > limit ? `${line.slice(0, limit - 1).toWellFormed()}…` : line;
}

/** A value quoted for an error message. */
export function quote(value: string): string {
  return printable(JSON.stringify(value.length > 200 ? `${value.slice(0, 200)}…` : value));
}

/** One word for `sh`, whatever the text holds. */
export function shellWord(text: string): string {
  return /^[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A warning that names the first few paths; none if there are no paths. */
export function warnOf(what: string, paths: string[]): string[] {
  const names = [...new Set(paths)].sort();
  const more = names.length > 5 ? ` and ${names.length - 5} more` : "";
  return names.length ? [`${what}: ${names.slice(0, 5).map(quote).join(", ")}${more}`] : [];
}

/** The last twenty lines of a text that are not blank. */
export function lastLines(text: string): string[] {
  return text.split(/\r?\n/).map((line) => line.trimEnd()).filter(Boolean).slice(-20);
}

/** Several runs of bytes as one. */
export function joinBytes(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((total, { length }) => total + length, 0));
  parts.reduce((at, part) => (whole.set(part, at), at + part.length), 0);
  return whole;
}

/** A count and its noun, as in `1 commit` and `2 commits`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
