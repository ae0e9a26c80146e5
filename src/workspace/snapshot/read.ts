import { DelegateError } from "../../system/errors.ts";
import { readJson, stat } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import type { Edit, Version } from "../edit.ts";
import { MANIFEST_FILE, SNAPSHOT_DIR } from "./names.ts";
import { gitPathOf, isKept, type Manifest, type StoredVersion } from "./write.ts";

/** An edit from a snapshot. `kept` says whether the bytes of both sides are there. */
export interface SavedEdit extends Edit {
  kept: boolean;
}

/** Whether a run's directory has a snapshot. */
export function hasSnapshot(runDir: string): boolean {
  return stat(join(runDir, SNAPSHOT_DIR)) !== undefined;
}

/** The edits in a run's snapshot; none if it has no snapshot. Bytes are read on demand. */
export function readSnapshot(runDir: string): SavedEdit[] {
  if (!hasSnapshot(runDir)) return [];
  const folder = join(runDir, SNAPSHOT_DIR);
  const damaged = (): DelegateError =>
    new DelegateError(
      `the snapshot in ${folder} is damaged: use the patch that delegate diff prints`,
      "storage",
    );
  const manifest: Manifest | undefined = readJson(join(folder, MANIFEST_FILE));
  if (manifest?.version !== 1 || !Array.isArray(manifest.files)) throw damaged();
  const load = (stored: StoredVersion | null): Version | undefined => {
    if (!stored) return undefined;
    const { mode, file, inexact } = stored;
    if (file && !stat(join(folder, file))) throw damaged();
    return { mode, inexact, read: () => file ? Deno.readFileSync(join(folder, file)) : undefined };
  };
  return manifest.files.map((edit) => {
    const path = gitPathOf(edit);
    if (/(^|\/)(\.\.?|\.git|)(\/|$)/i.test(path)) throw damaged();
    return { path, before: load(edit.before), after: load(edit.after), kept: isKept(edit) };
  });
}
