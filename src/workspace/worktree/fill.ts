import { makePrivateDir, remove } from "../../system/files.ts";
import { isInside, join, relative } from "../../system/path.ts";
import { ifReadable } from "../../system/readable.ts";
import { warnOf } from "../../system/text.ts";
import { unlessWorkspaceFails } from "../errors.ts";
import { covers, type GitPath, plain } from "../git/path.ts";
import type { Repo } from "../types.ts";
import { type Copy, copyFiles, identity } from "./files.ts";
import { makeGitDir } from "./git_dir.ts";
import { writeIndex } from "./git_index.ts";
import { notePath, type Origin, readNote, writeNote } from "./notes.ts";
import { notesDir } from "./places.ts";
import { removeTree } from "./remove_tree.ts";
import { takeSpare } from "./spares.ts";
import { findTouched, removeStale, stampBack, stampNow } from "./stale.ts";
import { type Survey, survey } from "./survey.ts";

/** The checkout's file system may keep coarser times than the store's. */
const COARSEST_TIME_MS = 2000;

/** The repositories of a copy. A submodule's git directory lies in its parent's if the user's does. */
function targetsOf(surveys: Survey[], worktree: string): Repo[] {
  const targets: Repo[] = [];
  for (const { repo, prefix } of surveys) {
    const root = join(worktree, plain(prefix.slice(0, -1)));
    const parent = targets.findLastIndex((_, at) =>
      isInside(join(surveys[at].repo.gitDir, "modules"), repo.gitDir)
    );
    const gitDir = parent < 0
      ? join(root, ".git")
      : join(targets[parent].gitDir, relative(surveys[parent].repo.gitDir, repo.gitDir));
    targets.push({ ...repo, root, gitDir, commonDir: gitDir });
  }
  return targets;
}

/** Surveys the source, and leaves in the copy's place only what a spare has right. */
async function prepare(
  copy: Copy,
  source: Repo,
  clones: boolean,
): Promise<{ surveys: Survey[]; wanted: Set<GitPath>; earlier?: Origin }> {
  const { worktree } = copy;
  const earlier = takeSpare(worktree, source.root) ? readNote(worktree, "origin") : undefined;
  const notes = notesDir(worktree);
  makePrivateDir(notes);
  // Until this note is back, the copy is unfinished and cannot become a spare.
  remove(notePath(worktree, "origin"));
  const reading = `${notePath(worktree, "read")}.new`;
  // Nothing writes in a base.
  stampBack(reading, source.root === copy.checkout ? COARSEST_TIME_MS : 0);
  const surveying = survey(source, notes, clones);
  const held = earlier?.identity === identity(source.root, "") ? readNote(worktree, "contents") : undefined;
  const [surveys, touched] = await Promise.all([
    surveying,
    held && unlessWorkspaceFails(findTouched(worktree, earlier!, held, source.env)),
  ]);
  Deno.renameSync(reading, notePath(worktree, "read"));
  const wanted = new Set<GitPath>();
  for (const { prefix, visible, cloned } of surveys) {
    for (const path of visible.concat(cloned)) wanted.add(prefix + path);
  }
  const kept = held && touched && ifReadable(() => removeStale(copy, held, touched, wanted));
  if (kept) copy.contents = kept;
  else removeTree(worktree);
  makePrivateDir(worktree);
  Deno.chmodSync(worktree, (Deno.statSync(source.root).mode ?? 0) | 0o700);
  return { surveys, wanted, earlier: kept && earlier };
}

/** Makes a copy of `source`, and of the repositories inside it. `base` is the origin of a source that is a copy itself. */
export async function fillWorktree(
  copy: Copy,
  source: Repo,
  clones: boolean,
  base?: Origin,
): Promise<Origin> {
  const { worktree, checkout } = copy;
  const sourceIdentity = identity(source.root, "");
  const { surveys, wanted, earlier } = await prepare(copy, source, clones);
  for (const path of copy.contents.files) wanted.delete(path);
  const ignored = surveys.flatMap(({ prefix, status }) => status.ignored.map((path) => prefix + path));
  const ignoredSet = new Set(ignored);
  copyFiles(copy, wanted, (path) => covers(ignoredSet, path));
  // The git directories come after the stamp, so the next update takes them for a worker's files and removes them.
  stampNow(notePath(worktree, "written"));
  const targets = targetsOf(surveys, worktree);
  const repos = surveys.map(({ repo, prefix }, at) => ({
    prefix,
    gitDir: relative(worktree, targets[at].gitDir),
    // A task's copy may outlast the base.
    objects: base?.repos.find((own) => own.prefix === prefix)?.objects ?? join(repo.commonDir, "objects"),
  }));
  for (const [at, part] of surveys.entries()) {
    const { prefix, index } = part;
    const saved = notePath(worktree, `index-${at}`);
    if (earlier?.repos[at]?.prefix !== prefix) remove(saved);
    await makeGitDir(part, targets[at], repos[at].objects);
    const written = [...wanted].filter((path) => path.startsWith(prefix)).map((path) =>
      path.slice(prefix.length)
    );
    await writeIndex(index, targets[at], saved, written);
  }
  const warnings = base?.warnings ?? [
    ...warnOf("unreadable files are missing from the worktree", copy.unreadable.map(plain)),
    ...clones ? warnOf("links in the worktree lead back into the checkout", copy.linksBack.map(plain)) : [],
  ];
  const origin = {
    checkout,
    source: source.root,
    identity: sourceIdentity,
    ignored: base?.ignored ?? ignored,
    repos,
    warnings,
  };
  writeNote(worktree, "contents", copy.contents);
  writeNote(worktree, "origin", origin);
  return origin;
}
