import { readJson, replaceFile, replaceJson } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { sameBytes } from "../edit.ts";
import { fileReader } from "../file_state.ts";
import { withLf } from "../line_endings.ts";
import { MANIFEST_FILE, SNAPSHOT_DIR } from "./names.ts";
import { gitPathOf, type Manifest } from "./write.ts";

/**
 * A snapshot knows a file with mixed line endings only as git stores it. Where `root` still has the original, this
 * puts it into the snapshot, so that it does not pass for someone's edit, and an undo restores it exactly.
 */
export function learnExactBytes(runDir: string, root: string): void {
  const folder = join(runDir, SNAPSHOT_DIR);
  const manifest: Manifest = readJson(join(folder, MANIFEST_FILE));
  const look = fileReader(root, runDir);
  for (const edit of manifest.files) {
    const { before, after } = edit;
    const now = before?.inexact && before.file ? look(gitPathOf(edit))?.read() : undefined;
    const stored = (file: string): Uint8Array => Deno.readFileSync(join(folder, file));
    if (!now || after?.file && sameBytes(now, stored(after.file))) continue;
    if (sameBytes(now, stored(before!.file!)) || !sameBytes(withLf(now), withLf(stored(before!.file!)))) {
      continue;
    }
    replaceFile(join(folder, before!.file!), now);
    delete before!.inexact;
    replaceJson(join(folder, MANIFEST_FILE), manifest);
  }
}
