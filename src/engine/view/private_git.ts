// The git state that a worker leaves in its view.
import { runFile } from "../../store/files.ts";
import { listNames, writePrivate } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { tryLstat } from "../../system/readable.ts";
import { decode, quote, shellWord, warnOf } from "../../system/text.ts";
import { unlessGitFails } from "../../workspace/errors.ts";
import { type GitContext, repoContext, userContext } from "../../workspace/git/context.ts";
import { fromBytes, type GitPath, plain } from "../../workspace/git/path.ts";
import { git, tryAsk } from "../../workspace/git/run.ts";
import { type GitOutcome, inspectGit } from "../../workspace/view/git_state.ts";
import type { Run } from "../run.ts";
import type { ViewStage } from "./types.ts";

/** What a git directory holds of its refs, and what else of it could matter to the user. */
const REFS = /^(HEAD|refs|packed-refs|reftable|worktrees)$/;
const SETTINGS = /^(config|config\.worktree|hooks|info)$/;

/** Git in the view obeys the worker's config, so it may neither write nor reach the network. */
function contextIn({ namespace }: ViewStage, outside: GitContext): GitContext {
  const limits = [
    "--die-with-parent",
    "--ro-bind",
    "/",
    "/",
    "--dev",
    "/dev",
    "--unshare-net",
    "--unshare-pid",
    "--tmpfs",
    "/run",
  ];
  const { path, args } = namespace.bubblewrap([...limits, "--chdir", outside.cwd, "--", outside.program!]);
  return { ...outside, program: path, launcherArgs: args };
}

/** Whether anything but empty files and folders stands at a path. Claude Code's sandbox makes those. */
function hasContent(path: string): boolean {
  const info = tryLstat(path);
  return info?.isDirectory
    ? listNames(path).some((name) => hasContent(join(path, name)))
    : !info?.isFile || info.size > 0;
}

/** The names at the top of the repository's git directories that were written. */
function writtenNames({ dir, view, tree: { root } }: ViewStage, run: Run): string[] {
  const inTree = [run.repo!.gitDir, run.repo!.commonDir].filter((path) => path.startsWith(`${root}/`))
    .map((path) => view.overlays[0].upper + path.slice(root.length));
  const apart = listNames(join(dir, "git")).map((name) => join(dir, "git", name));
  return [...inTree, ...apart].flatMap((upper) =>
    tryLstat(upper)?.isDirectory
      ? listNames(upper).filter((name) => !SETTINGS.test(name) || hasContent(join(upper, name)))
      : tryLstat(upper)
      ? "HEAD"
      : []
  );
}

/** A submodule's HEAD is private too, so its new files arrive as edits. Gives the command that moves each. */
async function movedSubmodules(stage: ViewStage, run: Run): Promise<string[]> {
  const { tree: { repo, root, origin } } = stage;
  const listed = await unlessGitFails(git(repoContext(repo!), ["ls-files", "--stage", "-z"]));
  const moved: string[] = [];
  for (const [, path] of decode(listed ?? new Uint8Array()).matchAll(/(?:^|\0)160000 [^\t]+\t([^\0]+)/g)) {
    if (!tryLstat(join(origin, path, ".git"))) continue;
    const contexts = [
      contextIn(stage, userContext(join(root, path), run.repo!.env, {})),
      userContext(join(origin, path), repo!.env, {}),
    ];
    const [own, users] = await Promise.all(
      contexts.map((context) => tryAsk(context, "rev-parse", "HEAD")),
    );
    if (!own || !/^[0-9a-f]+$/.test(own) || own === users) continue;
    moved.push(
      `the worker moved the submodule ${quote(path)}, and only its files arrive. To move it: git -C ${
        shellWord(path)
      } reset -q ${own}`,
    );
  }
  return moved;
}

/** Looks at what a worker did to git. Where its work lies there, that is saved as a bundle. */
export async function inspectPrivateGit(
  run: Run,
  stage: ViewStage,
  gitDirs: GitPath[],
): Promise<Omit<GitOutcome, "revisions">> {
  const { tree: { repo, origin }, baseline } = stage;
  const made = gitDirs.filter((path) => !tryLstat(join(origin, plain(path)))).map(plain);
  const warnings = warnOf("the files of a new repository are delivered, but not its history", made);
  if (!repo) return { warnings, isChanged: made.length > 0 };
  const written = writtenNames(stage, run);
  const settings = written.filter((name) => SETTINGS.test(name));
  warnings.push(...warnOf("the worker's changes to git's own files are not delivered", settings));
  const [inView, outside] = [contextIn(stage, repoContext(run.repo!)), repoContext(repo)];
  const staged = async (context: GitContext): Promise<string> =>
    fromBytes(await unlessGitFails(git(context, ["ls-files", "--stage", "-z"])) ?? new Uint8Array());
  // Even `git status` rewrites the index.
  const hasStaged = run.job.access === "read" && written.includes("index") &&
    await staged(inView) !== await staged(outside);
  if (written.includes("modules") || gitDirs.some((path) => path !== ".git")) {
    warnings.push(...await movedSubmodules(stage, run));
  }
  const isChanged = warnings.length > 0 || hasStaged;
  if (!written.some((name) => REFS.test(name))) return { warnings, isChanged };
  const status = baseline?.start?.status;
  const found = await inspectGit(
    inView,
    outside,
    status && { head: status.head, branch: `refs/heads/${plain(status.branch)}` },
  );
  const bundle = found.fault &&
    await unlessGitFails(git(inView, ["bundle", "create", "-q", "-", ...found.revisions]));
  const file = runFile(run.outcome.dir, "commits");
  if (bundle) writePrivate(file, bundle);
  return {
    fault: found.fault && `${found.fault}${bundle ? ` (git can fetch its commits from ${file})` : ""}`,
    warnings: [...warnings, ...found.warnings],
    isChanged: isChanged || found.isChanged,
  };
}
