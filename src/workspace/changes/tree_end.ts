import { join } from "../../system/path.ts";
import { mayBeDirectory, tryStat } from "../../system/readable.ts";
import { quote, warnOf } from "../../system/text.ts";
import type { Edit } from "../edit.ts";
import { unlessWorkspaceFails } from "../errors.ts";
import { signature } from "../file_state.ts";
import { restoringSettings } from "../git/config.ts";
import { repoContext, withIndex } from "../git/context.ts";
import { entriesFrom, findEntry, readIndex, withCopy } from "../git/index.ts";
import { covers, type GitPath, isUtf8, plain } from "../git/path.ts";
import { gitWarnings, readGitState } from "../git/state.ts";
import { porcelainLines, type Status } from "../git/status.ts";
import { differing } from "../watched_files.ts";
import { findCapturedEdits, findEdits, WHOLE_REPOSITORY } from "./edits.ts";
import { findIgnoredEdits } from "./ignored_files.ts";
import { respelledPaths } from "./letter_case.ts";
import { ignoredSignature, inGroups, type Scope, type TreeStart } from "./tree_start.ts";
import { readTreeStatus } from "./tree_status.ts";

/** What happened to one repository and those inside it. Paths are relative to the outermost root. */
export interface TreeEnd {
  edits: Edit[];
  statusLines: string[];
  /** What is ignored now. */
  ignored: GitPath[];
  /** The ignored paths that are new, or were not ignored at the start. */
  newlyIgnored: GitPath[];
  /** Files that were ignored at the start and have changed. */
  changedIgnored: GitPath[];
  /** The ignored paths that were deleted or overwritten, and of which no copy was made. */
  gone: GitPath[];
  /** Whether the index or git's own state differs. */
  gitChanged: boolean;
  /** Whether a dirty path is of a kind that the tripwire does not vouch for. */
  uncertain: boolean;
  warnings: string[];
}

function isStagedAlike(start: TreeStart, now: Status, scope: Scope): boolean {
  const [before, after] = [start.status, now].map(({ tracked }) =>
    new Map(
      tracked.filter(({ path }) => !covers(scope.exempt, start.prefix + path))
        .map(({ path, from, detail }) => [path, `${detail} ${from}`]),
    )
  );
  return !differing(before, after).length;
}

function findChangedIgnored({ repo, prefix, ignored }: TreeStart, scope: Scope): GitPath[] {
  const changed: GitPath[] = [];
  ignored.forEach((old, path) => {
    if (ignoredSignature(repo.root, path) !== old) changed.push(prefix + path);
  });
  return changed.filter((path) => !covers(scope.exempt, path));
}

async function endChild(start: TreeStart, path: GitPath, scope: Scope): Promise<TreeEnd> {
  const child = start.children.get(path);
  const whole = start.prefix + path.slice(0, -1);
  const unknown = {
    edits: [],
    statusLines: [],
    ignored: [],
    newlyIgnored: [],
    changedIgnored: [],
    gone: [],
    gitChanged: false,
    uncertain: true,
  };
  const warnings = warnOf("changes inside this nested repository could not be listed", [plain(whole)]);
  if (!child) return { ...unknown, warnings };
  const exists = mayBeDirectory(child.repo.root);
  const end = exists && await unlessWorkspaceFails(endTree(child, scope));
  if (end) return { ...end, warnings: end.warnings.map((text) => `in ${quote(plain(whole))}, ${text}`) };
  const edit = { path: whole, before: WHOLE_REPOSITORY, after: exists ? WHOLE_REPOSITORY : undefined };
  return { ...unknown, edits: [edit], warnings };
}

/** Compares a repository with its start. */
export async function endTree(start: TreeStart, scope: Scope): Promise<TreeEnd> {
  const { repo, prefix } = start;
  const restored = await restoringSettings(repo, start.config);
  const context = repoContext(repo, restored);
  const sameIndex = signature(tryStat(join(repo.gitDir, "index"))) === start.index.signature;
  // Against the index of the start, git also names what has since been staged, committed or marked unchanged.
  const [status, againstStart = status, index, gitState, changedIgnored, capturedEdits] = await Promise.all([
    readTreeStatus(context),
    sameIndex
      ? undefined
      : withCopy(start.index, scope.dir, (file) => readTreeStatus(withIndex(context, file))),
    sameIndex ? start.index : readIndex(repo, context, scope.dir),
    readGitState(repo),
    // These two fill the wait for git. If one threw here, nothing would await the others.
    Promise.try(findChangedIgnored, start, scope),
    Promise.try(findCapturedEdits, start, scope),
  ]);
  const newlyIgnored = againstStart.ignored.filter((path) =>
    !covers(start.ignored, path) && !start.captured.has(path) && !covers(scope.exempt, prefix + path)
  );
  const suspects = [
    ...againstStart.tracked.filter(({ code }) => code[1] !== ".").map(({ path }) => path),
    ...againstStart.untracked,
    ...await respelledPaths(repo, start.index, start.config),
    // `git add --force` makes an ignored file part of the work.
    ...sameIndex
      ? []
      : newlyIgnored.flatMap((path) => Array.from(entriesFrom(index, path), (entry) => entry.path)),
  ];
  const childPaths = [...start.children.keys()].sort();
  const [otherEdits, warnings, children] = await Promise.all([
    findEdits(start, suspects, context, scope),
    gitWarnings(start, status, gitState, context),
    inGroups(childPaths, (path) => endChild(start, path, scope)),
  ]);
  const edits = [...capturedEdits, ...otherEdits];
  const ignoredEnd = findIgnoredEdits(start, scope.backsUp ? newlyIgnored : [], edits, scope);
  if (restored) {
    warnings.push("git's config changed, and can name programs that will run with the caller's rights");
  }
  const gitChanged = warnings.length > 0 || !isStagedAlike(start, status, scope);
  const rulesChanged = restored || differing(start.gitState.rules, gitState.rules).length ||
    edits.some(({ path }) => /(^|\/)\.gitignore$/.test(path));
  if (rulesChanged) {
    warnings.push(...warnOf("new ignored paths are not in the changes", newlyIgnored.map(plain)));
  }
  const dirtyChildren = childPaths.filter((_, at) => children[at].statusLines.length).map((path) =>
    path.slice(0, -1)
  );
  const own: TreeEnd = {
    edits: [...edits, ...ignoredEnd.edits],
    gone: ignoredEnd.gone,
    statusLines: porcelainLines(status, index, dirtyChildren.filter((path) => findEntry(index, path))),
    ignored: status.ignored.map((path) => prefix + path),
    newlyIgnored: status.ignored.filter((path) => !start.ignored.has(path)).map((path) => prefix + path)
      .filter((path) => !covers(scope.exempt, path)),
    changedIgnored,
    gitChanged,
    uncertain: dirtyChildren.length > 0 || status.untracked.some((path) => start.children.has(path)) ||
      status.tracked.some(({ path }) => start.children.has(`${path}/`)) ||
      [...start.captured].some(([path, state]) => !isUtf8(path) || state?.unreadable),
    warnings,
  };
  const all = [own, ...children];
  return {
    ...own,
    edits: all.flatMap((end) => end.edits),
    changedIgnored: all.flatMap((end) => end.changedIgnored),
    gone: all.flatMap((end) => end.gone),
    gitChanged: all.some((end) => end.gitChanged),
    uncertain: all.some((end) => end.uncertain),
    warnings: all.flatMap((end) => end.warnings),
  };
}
