import { bestEffort, DelegateError, FileError, succeeds } from "../../system/errors.ts";
import { writePrivate } from "../../system/files.ts";
import { dirname, isInside, isWindows, join } from "../../system/path.ts";
import { tryListNames, tryLstat } from "../../system/readable.ts";
import { quote } from "../../system/text.ts";
import { kindAt, makeDir, moveTo, pathIn, removeEntry } from "../disk.ts";
import { type Edit, isOfFile, type Version } from "../edit.ts";
import { failureReason } from "../errors.ts";
import { signature, SYMLINK } from "../file_state.ts";
import { fromBytes, type GitPath, isUtf8, parents, plain, toGitPath } from "../git/path.ts";
import type { Step } from "./restore_plan.ts";

function directoriesAbove(path: GitPath): GitPath[] {
  return parents(path).map((parent) => parent.slice(0, -1));
}

function prepare(version: Version | undefined, file: string): void {
  if (!version) return;
  const { mode, modifiedAtMs } = version;
  if (mode === SYMLINK) return Deno.symlinkSync(plain(fromBytes(version.read()!)), file);
  if (version.file) Deno.copyFileSync(version.file, file);
  else writePrivate(file, version.read()!);
  if (modifiedAtMs) Deno.utimeSync(file, new Date(modifiedAtMs), new Date(modifiedAtMs));
  if (!isWindows) Deno.chmodSync(file, mode & 0o777);
}

/** What root writes belongs to the owner of what it replaces, or of the directory that it lies in. */
function keepOwner(path: string, model: string): void {
  const owner = Deno.uid() === 0 ? tryLstat(model) : undefined;
  // Deno's chown would follow a link.
  if (owner && (owner.uid || owner.gid) && !tryLstat(path)?.isSymlink) {
    bestEffort(() => Deno.chownSync(path, owner.uid, owner.gid));
  }
}

/** Changes a tree by single renames and removals, and notes how to take back each one. */
class Writer {
  readonly undo: (() => void)[] = [];

  constructor(readonly root: string, readonly deleted: GitPath[]) {}

  /** Removes a directory that holds only directories. */
  #clear(directory: GitPath): void {
    const { root } = this;
    if (kindAt(root, directory) !== "directory") return;
    const listed = tryListNames(pathIn(root, directory)).map((name) => `${directory}/${toGitPath(name)}`);
    // A listing cannot give the names that are not UTF-8.
    const odd = this.deleted.filter((path) => path.startsWith(`${directory}/`) && !isUtf8(path))
      .flatMap(directoriesAbove).filter((path) => path.length > directory.length);
    for (const path of new Set([...odd, ...listed])) this.#clear(path);
    const mode = tryLstat(pathIn(root, directory))?.mode ?? undefined;
    removeEntry(root, directory);
    this.undo.push(() => makeDir(root, directory, mode));
  }

  write({ path, before, after }: Step, staged: string): void {
    const { root } = this;
    for (const directory of directoriesAbove(path)) {
      if (kindAt(root, directory) === "directory") continue;
      makeDir(root, directory);
      if (isUtf8(directory)) keepOwner(pathIn(root, directory), dirname(pathIn(root, directory)));
      this.undo.push(() => removeEntry(root, directory));
    }
    if (!before) this.#clear(path);
    const target = pathIn(root, path);
    for (const side of [after && "after", before && "before"]) {
      if (side) keepOwner(`${staged}.${side}`, before ? target : dirname(target));
    }
    const isAsPlanned = !isUtf8(path) ||
      signature(tryLstat(pathIn(root, path))) === (before?.signature ?? "");
    if (!isAsPlanned) throw new FileError("another program has just changed it");
    if (after) moveTo(root, path, `${staged}.after`);
    else removeEntry(root, path);
    this.undo.push(() => before ? moveTo(root, path, `${staged}.before`) : removeEntry(root, path));
  }
}

/** Like git, removes each directory that a deletion emptied, unless it holds `cwd`. One that is not empty stays. */
function prune(root: string, deleted: GitPath[], cwd: string): void {
  for (const directory of [...new Set(deleted.flatMap(directoriesAbove))].sort().reverse()) {
    const isReal = [...directoriesAbove(directory), directory].every((at) =>
      kindAt(root, at) === "directory"
    );
    if (isReal && !isInside(pathIn(root, directory), cwd)) succeeds(() => removeEntry(root, directory));
  }
}

/**
 * Carries out every step, or none. Both sides of each file are written in `staging` first, so a full disk stops us
 * before anything has changed, and a kill leaves each file whole: either as it was or as it should be.
 */
export function writeSteps(root: string, steps: Step[], staging: string): void {
  const deleted = steps.filter(({ after }) => !after).map(({ path }) => path);
  const writer = new Writer(root, deleted);
  let current = "";
  const each = (action: (step: Step, staged: string) => void): void =>
    steps.forEach((step, at) => {
      current = step.path;
      action(step, join(staging, String(at)));
    });
  try {
    each(({ before, after }, staged) => {
      prepare(before, `${staged}.before`);
      prepare(after, `${staged}.after`);
    });
    each((step, staged) => writer.write(step, staged));
  } catch (error) {
    const stuck = writer.undo.reverse().filter((action) => !succeeds(action));
    const state = stuck.length ? "some files could not be put back" : "nothing was changed";
    throw new DelegateError(
      `cannot write ${quote(plain(current))} (${failureReason(error)}); ${state}: fix that and try again`,
      "storage",
    );
  }
}

/**
 * Makes and removes empty directories, as far as nothing else stands in the way. They hold nothing to lose.
 * A file that was gone already counts too: a killed delivery may have made only its directory.
 */
export function writeDirectories(root: string, edits: Edit[], cwd: string): void {
  prune(root, edits.filter(({ after }) => !after).map(({ path }) => path), cwd);
  for (const { path } of edits.filter((edit) => edit.after && !isOfFile(edit))) {
    directoriesAbove(path).every((at) =>
      kindAt(root, at) === "directory" || succeeds(() => makeDir(root, at))
    );
  }
}
