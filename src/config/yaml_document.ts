import { isMap, isNode, isScalar, parseDocument } from "yaml";
import { messageOf, UserError } from "../system/errors.ts";
import { type KeyPath, MAX_NESTING, placeIn, type UserDocument } from "./document.ts";

/** An alias repeats its anchor's content, so a small file could otherwise unfold into a huge one. */
const MAX_ALIASES = 10_000;
const TOO_DEEP = new RegExp(`(?:[[{][ \\t]*|- ){${MAX_NESTING + 1}}`);

/** Parses YAML. Every scalar stays the text that was typed, so `1.10` and `no` are not reinterpreted. */
export function parseYaml(file: string, text: string): UserDocument {
  const refuse = (offset: number, problem: string): never => {
    throw new UserError(`${placeIn(file, text, offset)}: ${problem}`);
  };
  const deep = TOO_DEEP.exec(text);
  if (deep) refuse(deep.index, `it is nested deeper than the limit of ${MAX_NESTING}`);
  const document = parseDocument(text, { schema: "failsafe", merge: true, prettyErrors: false });
  const [problem] = [...document.errors, ...document.warnings];
  if (problem) refuse(problem.pos[0], `invalid YAML: ${problem.message}`);
  if (!document.contents) refuse(0, "the file is empty");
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
