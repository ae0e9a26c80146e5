import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  Lexer,
  type Node,
  parseDocument,
  visit,
} from "yaml";
import { catching, DelegateError, messageOf } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { type KeyPath, limitTokens, locationIn, MAX_NESTING, type UserDocument } from "./document.ts";

/** An alias repeats its anchor's content, so a small file could otherwise unfold into a huge one. */
const MAX_VALUES = 200_000;
const TOO_DEEP = new RegExp(`(?:[[{][ \\t]*|- ){${MAX_NESTING + 1}}`);
const NESTED = `it is nested deeper than the limit of ${MAX_NESTING}`;

function invalidAt(text: string, offset: number, problem: string): string {
  const [line] = text.slice(offset, offset + 40).split("\n");
  // A no-break space looks like the space that YAML wants.
  const shown = line.replaceAll("\xa0", "<no-break space>");
  return `invalid YAML${shown && ` at ${quote(shown)}`}: ${problem}`;
}

/** Checks each node, and replaces each alias. The library is quadratic in both keys and aliases. */
function unfold(document: Document, text: string, refuse: (offset: number, problem: string) => never): void {
  const anchors = new Map<string, Node>();
  let values = 0;
  visit(document, {
    Node(_key, node, path): Node | undefined {
      const [start, end] = node.range ?? [0, 0];
      if (isAlias(node)) {
        const target = anchors.get(node.source) ?? refuse(start, `*${node.source} has no anchor before it`);
        return path.includes(target) ? refuse(start, `*${node.source} is used inside itself`) : target;
      }
      if (++values > MAX_VALUES) {
        refuse(start, `it unfolds into more than the limit of ${MAX_VALUES.toLocaleString("en")} values`);
      }
      if (path.filter(isCollection).length > MAX_NESTING) refuse(start, NESTED);
      // An anchor that is met again through an alias must not replace a later one of its name.
      if (node.anchor && start >= (anchors.get(node.anchor)?.range?.[0] ?? 0)) anchors.set(node.anchor, node);
      const cut = isScalar(node) && node.type === "PLAIN" && node.value !== null &&
        /^[ \t]+(#\d+)/.exec(text.slice(end, end + 20));
      if (cut) refuse(end, `YAML drops the text from ${cut[1]} on as a comment: put the value in quotes`);
      const names = new Set<unknown>();
      for (const { key } of isMap(node) ? node.items : []) {
        const at = (key as Node | null)?.range?.[0] ?? start;
        if (!isScalar(key)) refuse(at, invalidAt(text, at, "a key must be plain text"));
        if (names.has(key.value)) refuse(at, invalidAt(text, at, "keys must be unique"));
        names.add(key.value);
      }
    },
  });
}

/** Parses YAML. Every scalar but null stays the text that was typed, so `1.10` and `no` are not reinterpreted. */
export function parseYaml(file: string, text: string): UserDocument {
  const refuse = (offset: number, problem: string): never => {
    throw new DelegateError(`${locationIn(file, text, offset)}: ${problem}`);
  };
  const deep = TOO_DEEP.exec(text);
  if (deep) refuse(deep.index, NESTED);
  const tokens = new Lexer().lex(text);
  limitTokens(file, () => !tokens.next().done);
  // The library's parser recurses once for each level that a line closes.
  const document = catching(
    (error) => error instanceof RangeError,
    () =>
      parseDocument(text, {
        schema: "failsafe",
        customTags: ["null"],
        merge: true,
        prettyErrors: false,
        uniqueKeys: false,
      }),
  ) ?? refuse(0, NESTED);
  const [problem] = [...document.errors, ...document.warnings];
  if (problem?.code === "RESOURCE_EXHAUSTION") refuse(problem.pos[0], NESTED);
  if (problem) refuse(problem.pos[0], invalidAt(text, problem.pos[0], problem.message));
  if (!document.contents) refuse(0, "the file is empty");
  unfold(document, text, refuse);
  const offsetOf = (path: KeyPath): number | undefined => {
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) ? node.range?.[0] : undefined;
  };
  try {
    return { file, text, value: document.toJS(), offsetOf };
  } catch (error) {
    return refuse(0, `invalid YAML: ${messageOf(error)}`);
  }
}
