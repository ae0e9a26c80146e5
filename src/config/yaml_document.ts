import { isMap, isNode, isScalar, parseDocument, visit } from "yaml";
import { messageOf, UserError } from "../system/errors.ts";
import { quote } from "../system/text.ts";
import { type KeyPath, MAX_NESTING, placeIn, type UserDocument } from "./document.ts";

/** An alias repeats its anchor's content, so a small file could otherwise unfold into a huge one. */
const MAX_ALIASES = 10_000;
const TOO_DEEP = new RegExp(`(?:[[{][ \\t]*|- ){${MAX_NESTING + 1}}`);

/** Parses YAML. Every scalar but null stays the text that was typed, so `1.10` and `no` are not reinterpreted. */
export function parseYaml(file: string, text: string): UserDocument {
  const refuse = (offset: number, problem: string): never => {
    throw new UserError(`${placeIn(file, text, offset)}: ${problem}`);
  };
  const deep = TOO_DEEP.exec(text);
  if (deep) refuse(deep.index, `it is nested deeper than the limit of ${MAX_NESTING}`);
  const document = parseDocument(text, {
    schema: "failsafe",
    customTags: ["null"],
    merge: true,
    prettyErrors: false,
  });
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) {
    const [line] = text.slice(problem.pos[0], problem.pos[0] + 40).split("\n");
    // A no-break space looks like the space that YAML wants.
    const shown = line.replaceAll("\xa0", "<no-break space>");
    refuse(problem.pos[0], `invalid YAML${shown && ` at ${quote(shown)}`}: ${problem.message}`);
  }
  if (!document.contents) refuse(0, "the file is empty");
  visit(document, {
    Scalar(_key, { type, range, value }): void {
      const cut = type === "PLAIN" && value !== null &&
        /^[ \t]+(#\d+)/.exec(text.slice(range![1], range![1] + 20));
      if (cut) {
        refuse(range![1], `YAML drops the text from ${cut[1]} on as a comment: put the value in quotes`);
      }
    },
    Alias(_key, { source, range }, path): void {
      if (path.some((outer) => isNode(outer) && outer.anchor === source)) {
        refuse(range![0], `*${source} is used inside itself`);
      }
    },
  });
  const offsetOf = (path: KeyPath): number | undefined => {
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) ? node.range?.[0] : undefined;
  };
  try {
    return { file, text, value: document.toJS({ maxAliasCount: MAX_ALIASES }), offsetOf };
  } catch (error) {
    return refuse(0, `invalid YAML: ${messageOf(error)}`);
  }
}
