// A file of settings that a user wrote, with the means to say where in it something is wrong.
import {
  createScanner,
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type * as z from "zod/mini";
import { DelegateError, isDelegateError } from "../system/errors.ts";
import { quote } from "../system/text.ts";

/** The keys and list positions that lead to a value. */
export type KeyPath = (string | number)[];

/** A parsed file. */
export interface UserDocument {
  file: string;
  text: string;
  value: unknown;
  /** Where a value starts in the text; undefined if it is not there. */
  offsetOf(path: KeyPath): number | undefined;
}

export const MAX_NESTING = 50;
/** A parser's tree takes hundreds of bytes for each token. */
const MAX_TOKENS = 500_000;

/** Refuses a file before it is parsed, if `next` finds too many tokens in it. */
export function limitTokens(file: string, next: () => boolean): void {
  for (let count = 1; next(); count++) {
    if (count <= MAX_TOKENS) continue;
    throw new DelegateError(
      `${file} has more than the limit of ${MAX_TOKENS.toLocaleString("en")} tokens: split it`,
    );
  }
}

/** `file:line:column`. */
export function locationIn(file: string, text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `${file}:${lines.length}:${lines.at(-1)!.length + 1}`;
}

/** An error about the value at `path`. If that is missing, it points at the nearest enclosing value. */
export function faultAt(
  { file, text, offsetOf }: UserDocument,
  path: KeyPath,
  problem: string,
): DelegateError {
  const offset =
    path.map((_, at) => offsetOf(path.slice(0, path.length - at))).find((found) => found !== undefined) ?? 0;
  const key = path.map((part, at) => typeof part === "number" ? `[${part}]` : at ? `.${part}` : part).join(
    "",
  );
  return new DelegateError(`${locationIn(file, text, offset)}: ${key && `${key}: `}${problem}`);
}

function checkStructure(node: Node, refuse: (offset: number, problem: string) => never, depth: number): void {
  if (depth > MAX_NESTING) refuse(node.offset, `it is nested deeper than the limit of ${MAX_NESTING}`);
  const keys = new Set<string>();
  for (const child of node.children ?? []) {
    const key = child.type === "property" ? child.children![0].value : undefined;
    if (keys.has(key)) refuse(child.offset, `the key ${quote(key)} is given twice: keep one`);
    if (key !== undefined) keys.add(key);
    checkStructure(child, refuse, depth + Number(child.type !== "property"));
  }
}

/** Parses JSON that may hold comments and trailing commas. */
export function parseJsonc(file: string, text: string): UserDocument {
  const refuse = (offset: number, problem: string): never => {
    throw new DelegateError(`${locationIn(file, text, offset)}: ${problem}`);
  };
  const scanner = createScanner(text, true);
  limitTokens(file, () => (scanner.scan(), scanner.getTokenOffset() < text.length));
  const errors: ParseError[] = [];
  let tree: Node | undefined;
  try {
    tree = parseTree(text, errors, { allowTrailingComma: true });
  } catch (error) {
    // The parser recurses, so deep nesting overflows the stack.
    if (!(error instanceof RangeError)) throw error;
    refuse(0, `it is nested deeper than the limit of ${MAX_NESTING}`);
  }
  if (!text.trim()) refuse(0, "the file is empty");
  if (errors.length) {
    const { error, offset, length } = errors[0];
    const words = printParseErrorCode(error).replace(/\B[A-Z]/g, " $&").toLowerCase();
    refuse(
      offset,
      `invalid JSON: ${words} at ${
        length ? quote(text.slice(offset, offset + Math.min(length, 30))) : "the end"
      }`,
    );
  }
  checkStructure(tree!, refuse, 0);
  return {
    file,
    text,
    value: getNodeValue(tree!),
    offsetOf: (path) => findNodeAtLocation(tree!, path)?.offset,
  };
}

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_value") return `must be one of: ${issue.values.join(", ")}`;
  if (issue.code === "too_small") return "must not be empty";
  if (issue.code === "invalid_key") return issue.issues[0].message;
  if (issue.code === "unrecognized_keys") {
    return `unknown key; use one of: ${Object.keys((issue.inst as z.ZodMiniObject).shape).join(", ")}`;
  }
  if (issue.code !== "invalid_type") return undefined;
  const wanted = {
    record: "an object",
    object: "an object",
    array: "a list",
    boolean: "true or false",
  }[issue.expected as string];
  return issue.input === undefined ? "is required" : `must be ${wanted ?? `a ${issue.expected}`}`;
}

/**
 * The document's value, if it fits the schema. A mistyped key is reported before the key that it leaves missing.
 * `barred` explains keys that people may expect but that do not exist, by their lower-case letters.
 */
export function validated<T>(
  document: UserDocument,
  schema: z.ZodMiniType<T>,
  barred: Record<string, string> = {},
): T {
  const { data, error } = schema.safeParse(document.value, { error: describeIssue });
  if (!error) return data;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const key = "keys" in issue ? issue.keys[0] : undefined;
  const letters = key?.toLowerCase().replace(/[-_]/g, "") ?? "";
  const problem = Object.hasOwn(barred, letters) ? barred[letters] : issue.message;
  throw faultAt(document, [...issue.path as KeyPath, ...key === undefined ? [] : [key]], problem);
}

/** Runs `action`, and puts a refusal at a key's place in the file. */
export async function atKey<T>(
  document: UserDocument,
  path: KeyPath,
  action: () => T | Promise<T>,
): Promise<T> {
  try {
    return await action();
  } catch (error) {
    throw isDelegateError(error) ? faultAt(document, path, error.message) : error;
  }
}
