import type { Env } from "../../system/context.ts";
import { writePrivate } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import { kindAt, pathIn } from "../disk.ts";
import { type Edit, holdSameBytes, type Version } from "../edit.ts";
import { unlessGitFails } from "../errors.ts";
import { type FileState, liveReader, SYMLINK } from "../file_state.ts";
import { isolatedContext } from "../git/context.ts";
import { type GitPath, parents } from "../git/path.ts";
import { git } from "../git/run.ts";
import { tryListNames, tryLstat } from "../readable.ts";

/** One file to write, or to delete if it has no `after`. `before` is what stands there now. */
export interface Step extends Edit {
  before?: FileState & Version;
  /** Whether it differs from the edit that it carries out, because of what others did to the file. */
  isAdapted: boolean;
}

const isLink = ({ mode }: Version): boolean => mode === SYMLINK;

function sameContent(a: Version | undefined, b: Version | undefined): boolean {
  return a && b ? isLink(a) === isLink(b) && holdSameBytes(a, b) : a === b;
}

/** The permissions that the edit changed, laid over the present ones. */
function mergeModes(now: Version | undefined, from: Version | undefined, to: Version): number {
  if (!now || isLink(now) || isLink(to)) return to.mode;
  if (!from || isLink(from)) return now.mode;
  const changed = from.mode ^ to.mode;
  return now.mode & ~changed | to.mode & changed;
}

/** Undefined if the changes collide, or if a file is binary. Nobody's git config has a say. */
async function mergeText(
  stage: string,
  now: Version,
  from: Version,
  to: Version,
  env: Env,
): Promise<Version["read"] | undefined> {
  const contents = [now, from, to].map((version) => isLink(version) ? undefined : version.read());
  if (contents.includes(undefined)) return undefined;
  const cwd = Deno.makeTempDirSync({ dir: stage });
  const names = ["now", "from", "to"];
  names.forEach((name, at) => writePrivate(join(cwd, name), contents[at]!));
  const context = isolatedContext(cwd, env, { GIT_CEILING_DIRECTORIES: dirname(cwd) });
  const merged = await unlessGitFails(git(context, ["merge-file", "-q", ...names]));
  return merged && (() => Deno.readFileSync(join(cwd, "now")));
}

/** What a path should hold once the edit is laid over `now`; null if that is a conflict. */
export async function resolveEdit(
  stage: string,
  now: Version | undefined,
  { before, after }: Edit,
  env: Env,
): Promise<Version | undefined | null> {
  if (sameContent(now, before) || sameContent(now, after)) {
    return after && { ...after, mode: mergeModes(now, before, after) };
  }
  if (!now || !before || !after) return null;
  const onlyMode = !isLink(now) && sameContent(before, after);
  const read = onlyMode ? now.read : await mergeText(stage, now, before, after, env);
  return read ? { mode: mergeModes(now, before, after), read } : null;
}

function holdsOnly(directory: string, files: Set<string>): boolean {
  return tryListNames(directory).map((name) => `${directory}/${name}`)
    .every((path) => files.has(path) || tryLstat(path)?.isDirectory && holdsOnly(path, files));
}

/** Whether a new file would have to pass through a link or a file, or replace something that stays. */
function isBlocked(root: string, path: GitPath, deleted: Set<string>): boolean {
  for (const parent of parents(path).map((parent) => parent.slice(0, -1))) {
    const kind = kindAt(root, parent);
    if (kind !== "directory") return kind === "other" && !deleted.has(pathIn(root, parent));
  }
  const kind = kindAt(root, path);
  return kind === "directory" ? !holdsOnly(pathIn(root, path), deleted) : kind === "other";
}

/** Works out what `edits` mean for the files as they are now, deletions first. It writes only in `stage`. */
export async function planRestore(
  root: string,
  edits: Edit[],
  stage: string,
  env: Env,
): Promise<{ steps: Step[]; conflicts: GitPath[] }> {
  const look = liveReader(root, stage);
  const steps: Step[] = [];
  const conflicts: GitPath[] = [];
  const deleted = new Set<string>();
  // Where letter case is ignored, the new name of a renamed file finds the old one, which is about to go.
  const leaving = new Set<string>();
  for (const edit of edits.toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)))) {
    const { path } = edit;
    const found = look(path);
    const identity = `${pathIn(root, path).toLowerCase()} ${found?.signature}`;
    const before = found?.signature && leaving.has(identity) ? undefined : found;
    const after = edit.held ? edit.after : await resolveEdit(stage, before, edit, env);
    if (after === null || after && !found && isBlocked(root, path, deleted)) conflicts.push(path);
    else if (before?.mode !== after?.mode || !sameContent(before, after)) {
      const isAdapted = !sameContent(before, edit.before) ||
        before?.mode !== edit.before?.mode;
      steps.push({ path, before, after, ignored: edit.ignored, isAdapted });
      if (after) continue;
      deleted.add(pathIn(root, path));
      leaving.add(identity);
    }
  }
  return { steps, conflicts };
}
