import { DelegateError } from "../../system/errors.ts";
import { readJson, stat } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { type Edit, isChange, type Version } from "../edit.ts";
import { SYMLINK } from "../file_state.ts";
import { toGitPath } from "../git/path.ts";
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

/** The edits behind a run's `changes`. */
export function readSnapshot(runDir: string): SavedEdit[] {
  return readWholeSnapshot(runDir).filter(isChange);
}

/** The edits in a run's snapshot, ignored ones too; none if it has no snapshot. Bytes are read on demand. */
export function readWholeSnapshot(runDir: string): SavedEdit[] {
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
    const { mode, inexact, modifiedAtMs } = stored;
    const file = stored.file ? join(folder, stored.file) : undefined;
    if (file && !stat(file)) throw damaged();
    const read = (): Uint8Array | undefined => file ? Deno.readFileSync(file) : undefined;
    return { mode, inexact, modifiedAtMs, read, ...mode !== SYMLINK && { file, keep: "copy" } };
  };
  return manifest.files.map((edit) => {
    const path = gitPathOf(edit);
    if (/(^|\/)(\.\.?|\.git|)(\/|$)/i.test(path.replace(/\/$/, ""))) throw damaged();
    const { before, after, ignored, held } = edit;
    return {
      path,
      before: load(before),
      after: load(after),
      ignored: ignored && toGitPath(ignored),
      held,
      kept: isKept(edit),
    };
  });
}
