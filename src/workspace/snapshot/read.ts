import { UserError } from "../../system/errors.ts";
import { readJson, stat } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { SNAPSHOT_DIR } from "../changes/compare.ts";
import type { Edit, Version } from "../changes/edits.ts";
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
  const damaged = (): UserError =>
    new UserError(`the snapshot in ${folder} is damaged: use the patch that delegate diff prints`, 1);
  const manifest: Manifest | undefined = readJson(join(folder, "manifest.json"));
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
