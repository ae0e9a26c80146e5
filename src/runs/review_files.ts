import type { Context } from "../system/context.ts";
import { readText, replaceFile } from "../system/files.ts";
import { join } from "../system/path.ts";
import { describeHistory } from "../workspace/git/history.ts";
import { repoOf } from "../workspace/git/repo.ts";
import { PATCH_FILE } from "../workspace/snapshot/names.ts";

/** Leaves git's answers for a reviewer in `dir`, after the patches of the runs in `layers`. Returns the prompt's lines. */
export async function provideHistory(
  task: string,
  context: Context,
  dir: string,
  layers: string[] = [],
): Promise<string[]> {
  const repo = await repoOf(context);
  if (!repo) return [];
  const path = join(dir, "review.diff");
  const earlier = layers.map((layer) =>
    `===== an earlier task =====\n${readText(join(layer, PATCH_FILE)) ?? ""}\n`
  );
  replaceFile(path, earlier.join("") + await describeHistory(repo, task));
  return [`Diffs and recent history are in ${path}`];
}
