import type { TaskType } from "../config/task_types.ts";
import { readText, replaceFile } from "../system/files.ts";
import { join } from "../system/path.ts";
import { PATCH_FILE } from "../workspace/changes/compare.ts";
import { describeHistory } from "../workspace/git/history.ts";
import { repoOf } from "../engine/place.ts";

/** A reviewer has no shell, so git's answers are left for it in `dir`. Returns the prompt lines that say so. */
export async function provideHistory(
  type: TaskType,
  request: string,
  cwd: string,
  dir: string,
  layers: string[] = [],
): Promise<string[]> {
  const repo = type.history ? await repoOf(cwd) : null;
  if (!repo) return [];
  const path = join(dir, "review.diff");
  const earlier = layers.map((layer) =>
    `===== an earlier task =====\n${readText(join(layer, PATCH_FILE)) ?? ""}\n`
  );
  replaceFile(path, earlier.join("") + await describeHistory(repo, request));
  return [`Diffs and recent history are in ${path}`];
}
