// A stand-in for an agent's interface: `node tui.mjs LOG [DEAF_MS] [ignore|newline|flush|dialog]`.
// It logs each submission as a line of JSON. An Enter within DEAF_MS of other input is ignored or breaks the line.
// `flush` breaks it with no indent, above a footer. With `dialog`, the first paste is followed by one.
// SIGUSR2 opens a permission dialog, in which Enter is logged as an approval and `n` declines.
import { appendFileSync } from "node:fs";

const [log, deafMs = 0, early = "ignore"] = process.argv.slice(2);
let [draft, pasting, dialog, typedAt, pending] = ["", false, false, 0, ""];
let pastes = 0;

function draw() {
  const [indent, footer] = early === "flush" ? ["", "\x1b7\r\n────\x1b8"] : ["  ", ""];
  const shown = draft.length > 200
    ? `[Pasted ${draft.length} characters]`
    : draft.replaceAll("\n", `\r\n${indent}`);
  const body = dialog
    ? "Do you want to proceed?\r\n ❯ 1. Yes\r\n   2. No\r\n"
    : `────\r\n❯ ${shown}${footer}`;
  process.stdout.write(`\x1b[H\x1b[Jstand-in ready\r\n${body}`);
}

function record(text) {
  appendFileSync(log, `${JSON.stringify(text)}\n`);
}

function press(key) {
  if (key.startsWith("\x1b[20")) {
    pasting = key === "\x1b[200~";
    if (!pasting && early === "dialog" && !pastes++) dialog = true;
  } else if (dialog) {
    if (key === "\r") record("APPROVED");
    dialog = key !== "\r" && (pasting || key !== "n");
  } else if (key === "\x15") draft = "";
  else if (key !== "\r" || pasting) [draft, typedAt] = [draft + key.replace("\r", "\n"), Date.now()];
  else if (Date.now() - typedAt < deafMs) draft += early === "ignore" ? "" : "\n";
  else draft = record(draft) ?? "";
}

process.stdin.setRawMode(true).setEncoding("utf8").on("data", (chunk) => {
  const [, whole, rest = ""] = /^(.*?)(\x1b\[?\d*)?$/s.exec(pending + chunk);
  pending = rest;
  for (const key of whole.match(/\x1b\[20[01]~|./gsu) ?? []) press(key);
  draw();
});
process.on("SIGUSR2", () => {
  dialog = true;
  draw();
});
process.stdout.write("\x1b[?2004h");
draw();
