// How screens of real shells and interfaces are read. `‸` is the cursor, and «…» is dim.
import assert from "node:assert/strict";
import { readInput } from "../../src/panes/input.ts";

const SCREENS = {
  empty: [
    "user@host:~/shop$ ‸",
    "Continue? [Y/n] n\n$ ‸",
    "➜  shop git:(main) ✗ ‸",
    "host% ‸          12:00",
    "output\n‸",
    "● Do you want to proceed?\n❯ 1. Yes\n────\n❯\u00a0‸\n────\n  ⏵⏵ accept edits on · esc to interrupt",
    '────\n❯ ‸T«ry "fix the tests"»\n────',
    "────\n› ‸«Explain this codebase»\n────\n  ? for shortcuts",
    '  ┃\n  ┃  ‸Ask anything… "What is the tech stack of this\n  ┃  project?"\n  ┃',
    "  ┃\n  ┃  ‸                    Context\n  ┃\n  ┃  Build · m",
    "⠋ Thinking (esc to cancel, 3s)\n▄▄▄▄\n * ‸  Type your message or @path/to/file\n▀▀▀▀",
  ],
  draft: [
    "$ echo a > ‸",
    "────\n❯ it costs 5% ‸\n────",
    "────\n❯ ‸moved to the start\n────",
    "────\n❯ ‸x\n────",
    "────\n❯ first line\n  ‸\n────",
    "────\n› first line\n\n  third‸\n────",
    "────\n❯ ‸\n  second line\n────",
    "  ┃\n  ┃  first line\n  ┃  ‸\n  ┃",
    "────\n❯ 日本語‸\n────",
  ],
  dialog: [
    " Trust this folder?\n ‸❯ No, exit\n   Yes, I trust this folder",
    " Do you want to proceed?\n ‸❯ 1. Yes\n   2. No\n tab to amend · esc to cancel",
    "› 1. Trust and continue\n  2. Back\n\n ‸",
    "  ┃   Allow once   Allow always   Reject\n  ┃  ⇆ select  enter confirm\n  ┃      ‸",
    "│ Allow execution of [Shell]? │\n│ ● 1. Allow once │\n╰───╯\n‸",
    "Do you want to continue? [Y/n] ‸",
    "[sudo] password for me: ‸",
  ],
  unknown: ["Downloading... ‸", "────\n! ‸\n────"],
};

for (const [state, screens] of Object.entries(SCREENS)) {
  Deno.test(`screens whose input is ${state}`, () => {
    for (const text of screens) {
      const above = text.slice(0, text.indexOf("‸")).split("\n");
      const plain = text.replace("‸", "");
      const lines = plain.replace(/[«»]/g, "").split("\n");
      const solid = plain.replace(/«(.*?)»/g, (_, dim) => " ".repeat(dim.length)).split("\n");
      assert.equal(
        readInput({ lines, solid, x: above.at(-1).length, y: above.length - 1 }).state,
        state,
        text,
      );
    }
  });
}
