// From a view's layers to a snapshot.
import { MASK_MARKER } from "../../confine/policy.ts";
import { outputPattern } from "../../config/task_types.ts";
import { readRuns, type StoredRun } from "../../store/read.ts";
import type { Context } from "../../system/context.ts";
import { decode } from "../../system/text.ts";
import { isManifest } from "../../workspace/directory_kinds.ts";
import { kindAt } from "../../workspace/disk.ts";
import type { Edit, Version } from "../../workspace/edit.ts";
import { type GitPath, plain, toGitPath } from "../../workspace/git/path.ts";
import { type Ground, readView, type ViewEdits } from "../../workspace/view/edits.ts";
import { holdBack, type HoldFacts } from "../../workspace/view/hold.ts";
import { isEmptied } from "../../workspace/view/upper.ts";
import { nodeAt } from "../../workspace/view/syscalls.ts";
import type { View } from "../../workspace/view/types.ts";

/** How many of the latest runs are asked whether they delivered an ignored path. */
const REMEMBERED_RUNS = 200;

type RunSoFar = Pick<StoredRun, "record" | "dir">;

/** When each ignored path that runs have made was last delivered. */
function deliveryTimes({ record }: RunSoFar, root: string, context: Context): Map<string, number> {
  const earlier = [...readRuns({ ...context, root }).take(REMEMBERED_RUNS)].map((run) => run.record)
    .filter(({ id, applied, finishedAt }) => id !== record.id && applied && finishedAt);
  const times = new Map<string, number>();
  for (const { ignored, finishedAt } of [...earlier.reverse(), record]) {
    for (const { path, kind } of ignored.filter(({ delivered }) => delivered)) {
      if (kind === "added" || times.has(path)) {
        times.set(path, finishedAt ? Date.parse(finishedAt) + 1 : Infinity);
      }
    }
  }
  return times;
}

/** Whether a file has one of our masks in it. */
export function holdsMask(version: Version | undefined): boolean {
  return decode(version?.read() ?? new Uint8Array()).includes(MASK_MARKER);
}

function holdFacts(run: RunSoFar, view: View, context: Context): HoldFacts {
  const { record } = run;
  const baseOf = (path: GitPath): string =>
    view.overlays.findLast(({ prefix }) => path.startsWith(prefix))!.base;
  const masked = new Set(view.masks.map(({ path }) => path));
  const known = new Map<GitPath, boolean>();
  const output = outputPattern(record.type);
  let delivered: Map<string, number> | undefined;
  return {
    existed(path) {
      // A copy is not shown the checkout's build output, which is there all the same.
      if (!known.has(path)) {
        known.set(
          path,
          view.ignored.includes(path) || kindAt(baseOf(path), path.replace(/\/$/, "")) !== "none",
        );
      }
      return known.get(path)!;
    },
    isGone(path) {
      const { prefix, upper } = view.overlays.findLast(({ prefix }) => path.startsWith(prefix))!;
      const directory = `${toGitPath(upper)}/${path.slice(prefix.length)}`;
      // A mount cannot be removed, only emptied.
      return path.endsWith("/") &&
        (!nodeAt(directory)?.isDirectory || isEmptied(directory, `${toGitPath(baseOf(path))}/${path}`));
    },
    isOurs({ path, ignored }) {
      if (output?.test(path)) return true;
      const deliveredAt = (delivered ??= deliveryTimes(run, view.root, context)).get(plain(ignored!));
      // What the user has written there since is theirs.
      const changedAt = nodeAt(`${toGitPath(baseOf(path))}/${path}`)?.changedAtMs ?? 0;
      return deliveredAt !== undefined && changedAt <= deliveredAt;
    },
    isMasked: ({ path, before, after, ignored }: Edit) =>
      masked.has(path) ||
      masked.size > 0 && Boolean(ignored || before) && holdsMask(after) && !holdsMask(before),
    hasNewManifest: record.changes?.some(({ path }) => isManifest(path)) ?? false,
  };
}

/** The edits in a view, with those marked that its delivery holds back. */
export async function collectEdits(
  run: RunSoFar,
  view: View,
  ground: Ground,
  context: Context,
): Promise<ViewEdits> {
  const { edits, gitDirs } = await readView(view, ground, run.dir, context.env);
  return { edits: holdBack(edits, holdFacts(run, view, context)), gitDirs };
}
