import type { Env } from "../../system/context.ts";
import { writePrivate } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import { tryListNames, tryLstat } from "../../system/readable.ts";
import { kindAt, pathIn } from "../disk.ts";
import { type Edit, holdSameBytes, type Version } from "../edit.ts";
import { GitError } from "../errors.ts";
import { type FileState, liveReader, SYMLINK } from "../file_state.ts";
import { isolatedContext } from "../git/context.ts";
import { type GitPath, parents, toGitPath } from "../git/path.ts";
import { git } from "../git/run.ts";
import type { Change } from "../types.ts";

/** One file to write, or to delete if it has no `after`. `before` is what stands there now. */
export interface Step extends Edit {
  before?: FileState & Version;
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

/** The names that conflict markers give the three sides. */
const MARKER_LABELS = ["checkout", "before the run", "run"].flatMap((label) => ["-L", label]);

/** Undefined if the changes collide and no markers are wanted, or if a file is binary. Nobody's git config has a say. */
async function mergeText(
  scratch: string,
  now: Version,
  from: Version,
  to: Version,
  env: Env,
  withMarkers: boolean,
): Promise<Version["read"] | undefined> {
  const contents = [now, from, to].map((version) => isLink(version) ? undefined : version.read());
  if (contents.includes(undefined)) return undefined;
  const cwd = Deno.makeTempDirSync({ dir: scratch });
  const names = ["now", "from", "to"];
  names.forEach((name, at) => writePrivate(join(cwd, name), contents[at]!));
  const context = isolatedContext(cwd, env, { GIT_CEILING_DIRECTORIES: dirname(cwd) });
  // It exits with the number of conflicts, up to 127.
  const isMerged = await git(context, ["merge-file", "-q", ...MARKER_LABELS, ...names]).then(
    () => true,
    (error) => {
      if (!(error instanceof GitError)) throw error;
      return withMarkers && Number(error.exitCode) <= 127;
    },
  );
  return isMerged ? () => Deno.readFileSync(join(cwd, "now")) : undefined;
}

/** What a path should hold once the edit is laid over `now`; null if that is a conflict. */
export async function resolveEdit(
  scratch: string,
  now: Version | undefined,
  { before, after }: Edit,
  env: Env,
  withMarkers: boolean = false,
): Promise<Version | undefined | null> {
  if (sameContent(now, before) || sameContent(now, after)) {
    return after && { ...after, mode: mergeModes(now, before, after) };
  }
  // Two new files conflict as a whole.
  const base = before ?? (withMarkers ? { mode: now?.mode ?? 0, read: () => new Uint8Array() } : undefined);
  if (!now || !base || !after) return null;
  const onlyMode = !isLink(now) && sameContent(before, after);
  const read = onlyMode ? now.read : await mergeText(scratch, now, base, after, env, withMarkers);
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

/** Where a renamed file has been edited under its old name, merges that into the new one. */
export async function followRenames(
  edits: Edit[],
  renames: Change[],
  root: string,
  scratch: string,
  env: Env,
): Promise<Edit[]> {
  if (!renames.length) return edits;
  const look = liveReader(root, scratch);
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  for (const { path, from = "" } of renames) {
    const [removal, addition] = [from, path].map((name) => byPath.get(toGitPath(name)));
    const now = removal && addition && !look(addition.path) && look(removal.path);
    if (!now || sameContent(now, removal.before)) continue;
    const after = await resolveEdit(scratch, now, { ...addition, before: removal.before }, env);
    if (after) {
      byPath.set(removal.path, { ...removal, before: now, isAdapted: true }).set(addition.path, {
        ...addition,
        after,
      });
    }
  }
  return [...byPath.values()];
}

/** Works out what `edits` mean for the files as they are now, deletions first. It writes only in `scratch`. */
export async function planRestore(
  root: string,
  edits: Edit[],
  scratch: string,
  env: Env,
  marked?: GitPath[],
): Promise<{ steps: Step[]; conflicts: GitPath[] }> {
  const look = liveReader(root, scratch);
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
    let after = edit.held ? edit.after : await resolveEdit(scratch, before, edit, env);
    if (after === null && marked && !edit.ignored) {
      after = await resolveEdit(scratch, before, edit, env, true);
      if (after) marked.push(path);
    }
    if (after === null || after && !found && isBlocked(root, path, deleted)) conflicts.push(path);
    else if (before?.mode !== after?.mode || !sameContent(before, after)) {
      const isAdapted = edit.isAdapted || !sameContent(before, edit.before) ||
        before?.mode !== edit.before?.mode;
      steps.push({ path, before, after, ignored: edit.ignored, isAdapted });
      if (after) continue;
      deleted.add(pathIn(root, path));
      leaving.add(identity);
    }
  }
  return { steps, conflicts };
}
