// Reads a pane's input from the text around its cursor. Shells and all four agent interfaces keep it there.
import type { Screen } from "./screen.ts";

/** What typing into a pane would meet. */
export interface Input {
  state: "empty" | "draft" | "dialog" | "unknown";
  /** What stands before the cursor: an interface's bare mark, or a shell's prompt. */
  prompt?: "mark" | "shell";
  /** The line that shows the draft or the dialog. */
  line: string;
}

const MARK = /^\s*(?:[│┃]\s*)?[❯›>*]\s/;
/** An input box with no mark, only a bar down its side. */
const BAR = /^\s*┃\s\s/;
const SHELL = /^(?:➜ +\S+(?: git:\(\S+\))?(?: ✗)?|[^$#%>❯]*(?:[$#%❯]|>+))\s/;
/** Placeholders that are not always drawn dim. */
const PLACEHOLDER = /^\s*(Ask anything|Ask Codex|Type your message)/;
const CHOICE = /^[\s│┃]*[❯›●>]\s+(\d\.\s|(Yes|No)\b)/;
const KEY_HINT = /\benter (to )?(confirm|select|continue)|\besc to cancel(?!,)|\bpress enter\b/i;
const QUESTION = /(\by(es)?\/no?\b.*|\?|\b(password|passphrase|api key|code here)\b.*[:>])\s*$/i;
const DIALOG_HEIGHT = 15;

/** The cursor's line, up to the cursor. */
export function beforeCursor({ lines, x, y }: Screen): string {
  return [...lines[y].padEnd(x)].slice(0, x).join("");
}

/** The text that starts at a column. What follows a gap is a border, a side panel or a right-hand prompt. */
function textAt(line: string | undefined, column: number): string {
  return /^ ?[^\s\u2500-\u259f].*?(?=\s\s|$)/.exec([...line ?? ""].slice(column).join(""))?.[0] ?? "";
}

function readPrompt(screen: Screen): Omit<Input, "line"> {
  const { lines, solid, x, y, alternate } = screen;
  const before = beforeCursor(screen);
  const mark = MARK.exec(before) ?? BAR.exec(before);
  // The later lines of a draft are indented below its mark.
  const first = lines.slice(0, y).findLast((line) => !/^( {2}|$)/.test(line)) ?? "";
  if (!mark && before.startsWith("  ") && MARK.test(first)) return { state: "draft", prompt: "mark" };
  const found = mark ?? SHELL.exec(before);
  if (!found) return { state: x === 0 && !lines[y].trim() && !alternate ? "empty" : "unknown" };
  const prompt = mark ? "mark" : "shell";
  if (before.slice(found[0].length).trim()) return { state: "draft", prompt };
  if (PLACEHOLDER.test(textAt(lines[y], x))) return { state: "empty", prompt };
  // The cursor may have been moved to the start of a draft. Its own cell is never dim.
  const rest = [textAt(solid[y], x).slice(1)];
  if (mark && /^[\s│┃]/.test(lines[y + 1] ?? "")) rest.push(textAt(solid[y + 1], x));
  if (BAR.test(before)) rest.push(textAt(solid[y - 1], x));
  const lone = textAt(lines[y], x).length === 1;
  return { state: lone || rest.some(Boolean) ? "draft" : "empty", prompt };
}

/** The lines in which a dialog could show. Above a live prompt there is only old output, which may quote one. */
function dialogArea({ lines, y }: Screen, { state, prompt }: Omit<Input, "line">): string[] {
  if (prompt === "shell" && state === "empty") return [];
  if (prompt && state === "empty") return lines.slice(Math.max(0, y - 1));
  return lines.filter((line) => line.trim()).slice(-DIALOG_HEIGHT);
}

function squeeze(text: string): string {
  return text.replace(/[\s│┃]/g, "");
}

/** Whether `text`, however it is wrapped, is all that stands between a prompt and the cursor. */
export function holdsOnly(screen: Screen, text: string): boolean {
  const shown = squeeze(screen.lines.slice(0, screen.y).join("") + beforeCursor(screen));
  return shown.endsWith(squeeze(text)) && /[❯›>*$#%]/.test(shown.at(-squeeze(text).length - 1) ?? "");
}

/** The state of a pane's input. Lines that only echo `typed` are not taken for a dialog. */
export function readInput(screen: Screen, typed: string = ""): Input {
  const reading = readPrompt(screen);
  const line = screen.lines[screen.y];
  const own = squeeze(typed);
  const isEcho = (line: string): boolean =>
    own !== "" && own.includes(squeeze(line.replace(MARK, "").replace(SHELL, "")));
  const signs = dialogArea(screen, reading).filter((line) => CHOICE.test(line) || KEY_HINT.test(line));
  if (reading.prompt !== "mark" && !typed && QUESTION.test(line)) signs.push(line);
  const sign = signs.find((line) => !isEcho(line));
  return sign ? { state: "dialog", line: sign } : { ...reading, line };
}
