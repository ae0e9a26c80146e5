import { tmux } from "./tmux.ts";

/** What a pane shows at one moment. */
export interface Screen {
  /** The pane's id, such as `%3`. */
  pane: string;
  lines: string[];
  /** The same lines with dim text blanked: placeholders and suggestions, which nobody typed. */
  solid: string[];
  x: number;
  y: number;
  /** Whether a full-screen program has the pane. */
  alternate: boolean;
  dead: boolean;
  tty: string;
  /** The program in the foreground. */
  program: string;
}

const FACTS =
  "#{pane_id} #{cursor_x} #{cursor_y} #{alternate_on} #{pane_dead} #{pane_tty} #{pane_current_command}";
const ESCAPES = /(\x1b\[[\d;:]*m|\x1b\].*?\x1b\\|[\x0e\x0f])/;

function withoutDim(styled: string): string {
  let dim = false;
  return styled.split(ESCAPES).map((piece, at) => {
    if (at % 2 === 0) return dim ? piece.replace(/[^\n]/gu, " ") : piece;
    // A colour's own numbers are no attributes.
    const codes = /^\x1b\[(.*)m/.exec(piece)?.[1].replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, "38");
    for (const code of codes?.split(";") ?? []) {
      dim = code === "2" || (dim && !["", "0", "22"].includes(code));
    }
    return "";
  }).join("");
}

/** What a pane shows now. Fails with tmux's reason if there is none. */
export function captureScreen(target: string): Screen {
  const output = tmux(
    ["display-message", "-p", "-t", target, FACTS],
    ["capture-pane", "-p", "-e", "-t", target],
  );
  const [facts, styled] = output.split(/\n(.*)/s);
  const [pane, x, y, alternate, dead, tty, program] = facts.split(" ");
  return {
    pane,
    lines: styled.split(ESCAPES).filter((_, at) => at % 2 === 0).join("").split("\n"),
    solid: withoutDim(styled).split("\n"),
    x: Number(x),
    y: Number(y),
    alternate: alternate === "1",
    dead: dead === "1",
    tty,
    program,
  };
}

/** The screen and so many lines of history as plain text, with wrapped lines joined and blank runs squeezed. */
export function readPane(target: string, history: number): string {
  const text = tmux(["capture-pane", "-p", "-J", "-t", target, "-S", `-${history}`]);
  return text.split("\n").map((line) => line.trimEnd()).join("\n").replace(/^\n+/, "\n").replace(
    /\n{3,}/g,
    "\n\n",
  );
}
