import { attempt } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { hanging } from "../../../system/layout.ts";
import { join } from "../../../system/path.ts";
import { print, printError } from "../../../system/stdio.ts";
import { paint } from "../../../system/terminal.ts";
import { decode, encode, printable } from "../../../system/text.ts";
import { PATCH_FILE } from "../../../workspace/changes/compare.ts";
import { sameBytes } from "../../../workspace/changes/edits.ts";
import { plain } from "../../../workspace/git/path.ts";
import { hasSnapshot, readSnapshot } from "../../../workspace/snapshot/read.ts";
import { warnOf } from "../../../workspace/changes/watched_files.ts";
import type { Call, Help, Reply } from "../command.ts";
import { filesGone, knownChanges, namedRun } from "../../../runs/restore.ts";

export const help: Help = {
  usage: "RUN",
  about:
    "Shows what changed during a run. To a pipe or a file it writes the exact patch,\nwhich git apply takes.",
  example: "delegate diff last > fix.patch",
};

export const flags: FlagTable = {};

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
export async function run({ words, flags }: Call): Promise<Reply> {
  const target = await namedRun("diff", words);
  const { id, dir } = target;
  const changes = knownChanges(target);
  const stored = attempt(() => Deno.readFileSync(join(dir, PATCH_FILE)));
  if (changes.length && !stored && !hasSnapshot(dir)) {
    throw filesGone(id, "patch", `delegate status ${id} still lists its files`);
  }
  const bytes = stored ?? new Uint8Array();
  const edits = attempt(() => readSnapshot(dir)) ?? [];
  const missing = edits.filter(({ kept }) => !kept || !stored).map(({ path }) => plain(path));
  const warnings = warnOf("changed, but not in the patch", missing);
  if (flags.json) {
    const patch = decode(bytes);
    const patchBase64 = sameBytes(encode(patch), bytes) ? undefined : bytes.toBase64();
    return { value: { id, changes, patch, patchBase64, warnings }, text: "" };
  }
  if (!Deno.stdout.isTerminal()) print(bytes);
  else print(changes.length ? forTerminal(decode(bytes)) : `Run ${id} changed nothing.\n`);
  for (const warning of warnings) printError(hanging("warning: ", warning));
  return { value: null, text: "" };
}
