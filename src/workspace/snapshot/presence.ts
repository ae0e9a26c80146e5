// Whether a run's work is in the checkout, going by the files.
import { type Env, tempDir } from "../../system/context.ts";
import { makeScratchDir } from "../../system/files.ts";
import { type Edit, holdSameBytes, isChange, isOfFile, type Version } from "../edit.ts";
import { fileReader, gitMode, liveReader } from "../file_state.ts";
import { fromBytes, type GitPath } from "../git/path.ts";
import { readSnapshot, readWholeSnapshot } from "./read.ts";
import { resolveEdit } from "./restore_plan.ts";

function lineCounts(version: Version | undefined): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of fromBytes(version?.read() ?? new Uint8Array()).split("\n")) {
    counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  return counts;
}

/** Where later edits are too close to merge with: whether most lines that the edit added or removed are as it left them. */
function isMostlyThere(now: Version | undefined, { before, after }: Edit): boolean {
  const [was, left, is] = [before, after, now].map(lineCounts);
  let votes = 0;
  for (const line of new Set([...was.keys(), ...left.keys()])) {
    const [from, to, at] = [was, left, is].map((counts) => counts.get(line) ?? 0);
    if (from !== to) votes += Math.abs(at - to) < Math.abs(at - from) ? 1 : -1;
  }
  return votes > 0;
}

/** Whether making an edit would leave the file as it is; null if it conflicts. */
async function changesNothing(
  scratch: string,
  now: Version | undefined,
  edit: Edit,
  env: Env,
): Promise<boolean | null> {
  const merged = await resolveEdit(scratch, now, edit, env);
  if (merged === null) return null;
  if (!merged || !now) return merged === now;
  return gitMode(merged.mode) === gitMode(now.mode) && holdSameBytes(merged, now);
}

async function isThere(scratch: string, now: Version | undefined, edit: Edit, env: Env): Promise<boolean> {
  return await changesNothing(scratch, now, edit, env) ?? isMostlyThere(now, edit);
}

/** The paths of a run's edits that are under `root`, and of those that are not. One that was written over since is in neither. */
export async function locateEdits(
  runDir: string,
  root: string,
  env: Env,
): Promise<{ made: GitPath[]; unmade: GitPath[]; count: number }> {
  const files = readWholeSnapshot(runDir).filter((edit) => edit.kept && !edit.held && isOfFile(edit));
  // Packages come and go, and say nothing of the work where there is other work.
  const edits = files.some(isChange) ? files.filter(isChange) : files;
  const found = { made: [] as GitPath[], unmade: [] as GitPath[], count: edits.length };
  using scratch = makeScratchDir(runDir, "merge-");
  const look = liveReader(root, scratch.path);
  for (const edit of edits) {
    const { path, before, after } = edit;
    if (await changesNothing(scratch.path, look(path), edit, env)) found.made.push(path);
    else if (await changesNothing(scratch.path, look(path), { path, before: after, after: before }, env)) {
      found.unmade.push(path);
    }
  }
  return found;
}

/**
 * Those of the runs, given newest first, whose edits are all under `root`. A file that holds a later run's edit
 * counts for the earlier ones too. So does a run whose snapshot is gone, since nothing says otherwise.
 */
export async function runsInCheckout(runDirs: string[], root: string, env: Env): Promise<Set<string>> {
  using scratch = makeScratchDir(tempDir(env), "delegate-merge-");
  const look = fileReader(root, scratch.path);
  const later = new Map<GitPath, Edit>();
  const present = new Set(runDirs);
  for (const dir of runDirs) {
    for (const edit of readSnapshot(dir).filter(({ kept }) => kept)) {
      const next = later.get(edit.path);
      const isThen = (now: Version | undefined): Promise<boolean> => isThere(scratch.path, now, edit, env);
      if (await isThen(look(edit.path)) || (next && await isThen(next.before))) later.set(edit.path, edit);
      else present.delete(dir);
    }
  }
  return present;
}
