import type { WorkerEvent } from "../../agents/types.ts";
import { attempt } from "../../system/errors.ts";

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
export function parseObject(text: string): WorkerEvent | undefined {
  // A failed parse is slow, so what cannot be an object is not tried.
  return /^\s*\{\s*"/.test(text) ? attempt(() => JSON.parse(text)) : undefined;
}

/**
 * The JSON objects on one line of output. They may be run together, or follow junk. Junk can hold
 * a stray brace or quote, so the line is taken apart from its end.
 */
export function parseLine(line: string): WorkerEvent[] {
  const whole = parseObject(line);
  if (whole) return [whole];
  const events: WorkerEvent[] = [];
  for (let end = line.lastIndexOf("}"); end > 0;) {
    const start = openingOf(line, end);
    if (start < 0) break;
    const event = parseObject(line.slice(start, end + 1));
    // After a colon it is a value, of an event that was cut short.
    if (event && line.slice(Math.max(0, start - 2), start) !== '":') events.push(event);
    end = line.lastIndexOf("}", start);
  }
  return events.reverse();
}
