// Works on JSON as text, since parsing would round long integers and reorder numeric keys.
// All of it expects text that is known to be valid.

/** The deepest nesting that is read. */
export const MAX_NESTING = 1000;

const TOKEN_START = /["{}[\],:]|[^\s"{}[\],:]+/g;

function endOfString(json: string, start: number): number {
  for (let at = json.indexOf('"', start + 1);; at = json.indexOf('"', at + 1)) {
    let escapes = 0;
    while (json[at - escapes - 1] === "\\") escapes++;
    if (escapes % 2 === 0) return at + 1;
  }
}

/** Calls `visit` with each token's bounds, and the depth of the containers around it. */
function walk(json: string, visit: (start: number, end: number, depth: number) => void): void {
  const next = new RegExp(TOKEN_START);
  for (let found, depth = 0; (found = next.exec(json));) {
    const first = found[0][0];
    if (first === '"') next.lastIndex = endOfString(json, found.index);
    if (first === "}" || first === "]") depth--;
    visit(found.index, next.lastIndex, depth);
    if ((first === "{" || first === "[") && ++depth > MAX_NESTING) {
      throw new RangeError(`it is nested deeper than the limit of ${MAX_NESTING}`);
    }
  }
}

/** The text of an object's member; of the last, if the key is repeated. */
export function memberOf(object: string, key: string): string | undefined {
  let member: string | undefined;
  let name = "";
  let valueStart = -1;
  walk(object, (start, end, depth) => {
    const first = object[start];
    if (depth === 1 && first === '"' && valueStart < 0) name = JSON.parse(object.slice(start, end));
    else if (depth === 1 && first === ":") valueStart = end;
    else if (valueStart >= 0 && (depth === 0 || (depth === 1 && first === ","))) {
      if (name === key) member = object.slice(valueStart, start).trim();
      valueStart = -1;
    }
  });
  return member;
}

/** The value without white space or needless escapes. */
export function compact(json: string): string {
  const tokens: string[] = [];
  walk(json, (start, end) => {
    const token = json.slice(start, end);
    tokens.push(token.includes("\\") ? JSON.stringify(JSON.parse(token)) : token);
  });
  return tokens.join("");
}
