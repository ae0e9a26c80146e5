// Request and response files: Markdown in sections, inside JSON.
import { indexOf, splitSections } from "../../markdown/sections.ts";
import { DelegateError } from "../../system/errors.ts";
import { replaceFile } from "../../system/files.ts";
import { encode, parseJson, quote } from "../../system/text.ts";
import { decodeLossily, readUserBytes } from "../../system/user_text.ts";
import { EXIT, ScriptError, withExitCode } from "./exit_codes.ts";

/** The largest JSON file that the scripts read. */
export const MAX_DOCUMENT_BYTES = 256 * 1024 ** 2;

/** The part that requests and responses share. */
export interface Sectioned {
  index: string;
  sections: string[];
}

/** A request or a response, and the size of its file. */
export interface Document extends Sectioned {
  fields: Record<string, unknown>;
  bytes: number;
}

/** Markdown in sections. Blank text is refused; `what` names it. */
export function sectioned(markdown: string, what: string): Sectioned {
  const sections = splitSections(markdown);
  if (!sections.length) throw new ScriptError(`${what} is empty: pipe its Markdown to stdin`, EXIT.failure);
  return { index: indexOf(sections), sections: sections.map(({ text }) => text) };
}

/** A document's sections as one text. */
export function markdownOf({ sections }: Sectioned): string {
  return `${sections.join("\n\n")}\n`;
}

/** A document's path, then that of its copy for people. Beside any other name, a `.md` may be the caller's own. */
export function withCompanion(path: string): string[] {
  return /(^|[_/\\])re[qs]\.json$/.test(path) ? [path, path.replace(/json$/, "md")] : [path];
}

/** Writes a request or a response, and its companion. */
export function writeDocument(
  path: string,
  type: "request" | "response",
  header: object,
  body: Sectioned,
): Document {
  const fields = { protocol_version: 1, type, ...header, ...body };
  const content = encode(`${JSON.stringify(fields, null, 2)}\n`);
  const [, companion] = withCompanion(path);
  if (companion) replaceFile(companion, markdownOf(body));
  replaceFile(path, content);
  return { ...body, fields, bytes: content.length };
}

/** Reads a request or a response. */
export function readDocument(path: string, what: string): Document {
  const content = withExitCode(EXIT.failure, () => readUserBytes(path, what, MAX_DOCUMENT_BYTES));
  const fields = parseJson(decodeLossily(content));
  if (fields?.constructor !== Object) {
    throw new DelegateError(`${what} ${quote(path)} is not a JSON object`);
  }
  const sections = Array.isArray(fields.sections) ? fields.sections.map(fieldText) : [];
  return { fields, sections, index: fieldText(fields.index), bytes: content.length };
}

/** A field as the readers print it: a string raw, anything else as JSON. */
export function fieldText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? null);
}
