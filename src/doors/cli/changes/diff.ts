import { diff } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { print } from "../../../system/stdio.ts";
import { paint } from "../../../system/terminal.ts";
import { decode, encode, printable } from "../../../system/text.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { changeLines } from "../output/describe.ts";
import { warn } from "../output/wrap.ts";
import { restoreFlags } from "./restore.ts";

export const help: Help = {
  usage: "RUN [OPTIONS]",
  about:
    "Shows what a run changed, or has changed so far. To a pipe or a file it writes\nthe exact patch, which git apply takes.",
  example: "delegate diff last > fix.patch",
};

export const flags = {
  stat: { help: "List the files and their line counts." },
  only: restoreFlags.only,
  "show-secrets": { help: "Print the patch even if it adds the value of a known secret" },
} satisfies FlagTable;

const COLOURS: Record<string, "green" | "red" | "cyan"> = { "+": "green", "-": "red", "@": "cyan" };

/** The patch for reading: no binary data, and no control character that the worker wrote. */
function forTerminal(patch: string): string {
  let part: "header" | "hunks" | "binary" = "header";
  return printable(patch.replaceAll("\r", "␍")).split("\n").slice(0, -1).map((line) => {
    if (line.startsWith("diff --git ")) part = "header";
    if (part === "binary") return "";
    if (line.startsWith("@@")) part = "hunks";
    if (line === "GIT binary patch") [part, line] = ["binary", "Binary file"];
    const colour = part === "header" ? "bold" : COLOURS[line[0]];
    return `${colour ? paint(colour, line) : line}\n`;
  }).join("");
}

/** Prints a run's patch. */
export async function run({ words, flags: given, invocation }: Call<typeof flags>): Promise<Reply> {
  const { id, changes, lineCounts, patch: bytes, warnings } = await diff(
    atMost(1, words, "diff takes one run")[0],
    { ...invocation, showSecrets: given["show-secrets"], only: given.only, stat: given.stat },
  );
  if (given.stat) {
    return {
      value: { id, changes, lineCounts },
      text: printable(changeLines({ changes, lineCounts }).map((line) => `${line}\n`).join("")),
    };
  }
  if (given.json) {
    const [patch, exact] = [decode(bytes), bytes.toBase64()];
    const patchBase64 = encode(patch).toBase64() === exact ? undefined : exact;
    return { value: { id, changes, patch, patchBase64, warnings }, text: "" };
  }
  if (!Deno.stdout.isTerminal()) print(bytes);
  else print(changes.length ? forTerminal(decode(bytes)) : `The patch of run ${id} is empty.\n`);
  warnings.forEach(warn);
  return { value: null, text: "" };
}
