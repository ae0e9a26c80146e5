import { DelegateError } from "../../../system/errors.ts";
import { hasUnreadStdin } from "../../../system/stdin.ts";
import { printError } from "../../../system/stdio.ts";
import { decodeLossily, readBrief, readUserBytes } from "../../../system/user_text.ts";
import { atMost } from "../command.ts";

function namedBrief(text: string | undefined, file: string | undefined): string {
  if (text === undefined) return readBrief(file);
  if (file) throw new DelegateError("the task is given twice: pass the text or --brief, not both");
  if (!text.trim()) throw new DelegateError("the task is empty: say what the worker should do");
  return text.replace(/\r\n?/g, "\n");
}

/**
 * Calls `use` with the brief: the one argument, a file, or stdin. With `-`, stdin is added to the first two.
 * Without it stdin stays unread, as it may be a loop's.
 */
export async function withBrief<T>(
  words: string[],
  file: string | undefined,
  use: (brief: string) => Promise<T>,
): Promise<T> {
  const [text] = atMost(1, words.filter((word) => word !== "-"), "put the whole task in one pair of quotes");
  const brief = namedBrief(text, file);
  if (text === undefined && !file) return await use(brief);
  if (words.includes("-")) {
    // It is a program's output, in whatever bytes.
    const piped = decodeLossily(readUserBytes(undefined, "the piped text")).replaceAll("\0", "");
    return await use(`${brief.trimEnd()}\n\n<stdin>\n${piped.trimEnd()}\n</stdin>\n`);
  }
  const warn = (): void =>
    printError("delegate: the text piped to stdin was not read: pass - after the task to add it\n");
  const wasWaiting = hasUnreadStdin();
  if (wasWaiting) warn();
  const result = await use(brief);
  // A slow command may have written only since.
  if (!wasWaiting && hasUnreadStdin()) warn();
  return result;
}
