import type { RawEvent } from "../../agents/events.ts";
import { parseJson } from "../../system/text.ts";

/** Each stray closing brace costs a pass over the line. */
const MAX_STRAYS = 16;
/** Parts of an event are written out again, which overflows the stack for a deep one. */
const MAX_NESTING = 100;

/** Takes out what a reader could trip over: parts that lie too deep, and a key that breaks conversion to text. */
function pruned(value: RawEvent, depth: number): RawEvent {
  if (Object.hasOwn(value, "toString")) Reflect.deleteProperty(value, "toString");
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    const inner = (value as RawEvent)[key];
    if (typeof inner !== "object" || !inner) continue;
    if (depth < MAX_NESTING) pruned(inner, depth + 1);
    else (value as RawEvent)[key] = null;
  }
  return value;
}

function isEscaped(line: string, quoteAt: number): boolean {
  let before = quoteAt;
  while (line[before - 1] === "\\") before--;
  return (quoteAt - before) % 2 === 1;
}

/** Where the object that closes at `end` opens; -1 if it never does. */
function openingOf(line: string, end: number): number {
  let depth = 0;
  let inString = false;
  for (let at = end; at >= 0; at--) {
    const char = line[at];
    if (char === '"' && !isEscaped(line, at)) inString = !inString;
    else if (!inString && char === "}") depth++;
    else if (!inString && char === "{" && --depth === 0) return at;
  }
  return -1;
}

/** The text as one JSON object, if it is one. */
export function parseObject(text: string): RawEvent | undefined {
  // A failed parse is slow, so what cannot be an object is not tried.
  const value = /^\s*\{\s*"/.test(text) ? parseJson(text) : undefined;
  return value && pruned(value, 1);
}

/**
 * The JSON objects on one line of output. They may be run together, or follow junk. Junk can hold
 * a stray brace or quote, so the line is taken apart from its end.
 */
export function parseLine(line: string): RawEvent[] {
  const whole = parseObject(line);
  if (whole) return [whole];
  const events: RawEvent[] = [];
  for (let end = line.lastIndexOf("}"), strays = 0; end > 0 && strays < MAX_STRAYS;) {
    const start = openingOf(line, end);
    const event = start < 0 ? undefined : parseObject(line.slice(start, end + 1));
    if (!event) {
      // The brace was junk, and may have been paired across good events.
      if (start < 0 || line.slice(start, end).includes("}")) strays++;
      end = line.lastIndexOf("}", end - 1);
      continue;
    }
    // After a colon it is a value, of an event that was cut short.
    if (line.slice(Math.max(0, start - 2), start) !== '":') events.push(event);
    end = line.lastIndexOf("}", start);
  }
  return events.reverse();
}
