// Mounts a view for one stage of a run.
import { type Mount, MountError } from "../../confine/namespace.ts";
import type { Policy } from "../../confine/policy.ts";
import { runFile } from "../../store/files.ts";
import { updateRecord } from "../../store/write.ts";
import { lstat, makePrivateDir, readText, replaceJson, stat, writePrivate } from "../../system/files.ts";
import { dirname, isInside, join, relative } from "../../system/path.ts";
import { ifReadable, withRealDirectories } from "../../system/readable.ts";
import { type Baseline, takeBaseline } from "../../workspace/changes/baseline.ts";
import { release } from "../../workspace/changes/compare.ts";
import { VIEW_FILE } from "../../workspace/snapshot/names.ts";
import { pathIn } from "../../workspace/disk.ts";
import { type GitPath, toGitPath } from "../../workspace/git/path.ts";
import { gitPathsOf } from "../../workspace/git/repo.ts";
import type { View } from "../../workspace/view/types.ts";
import { removeTree } from "../../workspace/worktree/remove_tree.ts";
import { policyFor } from "../policy.ts";
import type { Run, WorkerRun } from "../run.ts";
import type { Role, Stage } from "../types.ts";
import { hasForeignFiles, hasForeignPaths } from "./obstacles.ts";
import { cacheMounts, type Cover, mount, partName, treeMounts } from "./tree.ts";
import type { Tree, ViewStage } from "./types.ts";

/** The paths inside the tree that are no part of its change, and the directories among them, which are bound through. */
async function ownPaths(
  run: Run,
  { root }: Tree,
  role: Role,
): Promise<{ exempt: GitPath[]; binds: Tree["binds"] }> {
  const { outDir, scratchDir, ownFiles = [], allowWrite = [] } = run.job;
  const { job } = run as WorkerRun;
  const state = role === "worker" ? (await job.agent.footprint(job)).state : [];
  const paths = [outDir ?? [], scratchDir ?? [], ownFiles, allowWrite, state].flat().map(withRealDirectories)
    .filter((path) => isInside(root, path) && path !== root);
  const unique = [...new Set(paths)].sort();
  return {
    exempt: unique.flatMap((path) => ["", "/"].map((end) => toGitPath(relative(root, path)) + end)),
    binds: unique.filter((path) => stat(path)?.isDirectory).map((path) => ({ source: path, target: path })),
  };
}

/** Masks are a layer of their own, so that they outlast a save by rename, and stay out of the upper directory. */
function writeMasks(dir: string, root: string, masks: Policy["masks"]): void {
  for (const { path, text } of masks) {
    const file = join(dir, relative(root, path));
    makePrivateDir(dirname(file));
    writePrivate(file, text);
  }
}

/** Has the view's git pass over a sandbox's placeholders, on which `git add -A` would fail. */
function excludePlaceholders(masksDir: string, { origin }: Tree, names: string[] = []): void {
  const path = join(origin, ".git/info/exclude");
  if (!names.length || !lstat(join(origin, ".git"))?.isDirectory) return;
  // A directory of such a name is real.
  const patterns = names.map((name) => `**/${name}\n!**/${name}/\n`).join("");
  writeMasks(masksDir, origin, [{ path, text: `${patterns}${ifReadable(() => readText(path)) ?? ""}` }]);
}

/** The checkout's git directories that lie outside it get an overlay each. A copy's are all its own. */
function gitMounts({ root, origin, repo }: Tree, dir: string): Mount[] {
  return gitPathsOf(root === origin ? repo : null).filter((path) => !isInside(root, path))
    .map((target, at) => ({ target, lower: [target], upper: join(dir, "git", String(at)) }));
}

/** Opens the namespace for a policy. A cache that cannot take a layer is no reason to give up the view. */
async function mountWithPolicy(
  run: Run,
  role: Role,
  loosePaths: string[],
  mounts: (scratch: string, policy: Policy) => Mount[],
): Promise<Required<Stage>> {
  for (let hasNamespace = true;; hasNamespace = false) {
    const policy =
      (await policyFor(run, role, { isPrivate: true, hasNamespace, loosePaths, readable: [], unsaved: [] }))!;
    try {
      const namespace = await mount(
        run,
        (scratch) => [...cacheMounts(run, policy.caches), ...mounts(scratch, policy)],
      );
      return { role, policy, namespace, isPrivate: true };
    } catch (error) {
      if (!(error instanceof MountError) || !policy.caches.length) throw error;
    }
  }
}

/** The stage of a worktree's set-up, whose writes become part of the tree. */
export function openSetup(run: Run, tree: Tree): Promise<Required<Stage>> {
  const loosePaths = tree.ignored!.map((path) => pathIn(tree.root, path));
  return mountWithPolicy(run, "setup", loosePaths, (scratch) => treeMounts(tree, scratch));
}

async function mountView(
  run: Run,
  role: Role,
  tree: Tree,
  dir: string,
  baseline?: Baseline,
): Promise<ViewStage> {
  const { root, origin, parts } = tree;
  const start = baseline?.start;
  if (baseline?.fault) throw new MountError(baseline.fault);
  if (start ? hasForeignFiles(start) : hasForeignPaths(root, tree.ignored ?? [])) {
    throw new MountError("some files have another owner or group");
  }
  run.secrets.commit ??= start?.status.head;
  const ignored = tree.ignored ?? start?.status.ignored ?? [];
  const loosePaths = [...ignored, ...start?.status.untracked ?? []].map((path) => pathIn(root, path));
  const { exempt, binds } = await ownPaths(run, tree, role);
  const masksDir = join(dir, "masks");
  // A copy may lack the directory to bind over.
  for (const { target } of root === origin ? [] : binds) {
    makePrivateDir(join(masksDir, relative(root, target)));
  }
  if (role === "worker") excludePlaceholders(masksDir, tree, (run as WorkerRun).job.agent.placeholders);
  const upperOf = (prefix: GitPath): string => join(dir, "upper", partName(prefix));
  const cover: Cover = ({ prefix }) => ({
    upper: upperOf(prefix),
    lower: [pathIn(masksDir, prefix)].filter(stat),
  });
  const stage = await mountWithPolicy(run, role, loosePaths, (scratch, policy) => {
    writeMasks(masksDir, root, policy.masks);
    return [...gitMounts(tree, dir), ...treeMounts(tree, scratch, binds, cover)];
  });
  const view: View = {
    ...{ root, origin, ignored, exempt, startedAtMs: root === origin ? Date.now() : undefined },
    overlays: parts.map(({ prefix }) => ({ prefix, upper: upperOf(prefix), base: prefix ? root : origin })),
    masks: stage.policy.masks.map(({ path, text }) => ({ path: toGitPath(relative(root, path)), text })),
  };
  return { ...stage, dir, tree, view, baseline };
}

/** Unmounts a view, and removes its folder. */
export function closeView(
  { namespace, dir, baseline }: Pick<ViewStage, "dir" | "baseline"> & Partial<ViewStage>,
): void {
  namespace?.[Symbol.dispose]();
  if (baseline) release(baseline);
  removeTree(dir);
}

/**
 * Mounts a view of the tree for a worker's turn, or for the checks.
 * @throws {MountError} where an overlay cannot serve.
 */
export async function openView(run: Run, role: Role, tree: Tree): Promise<ViewStage> {
  const { job, outcome: { record, dir: runDir } } = run;
  const dir = runFile(runDir, role === "worker" ? "view" : "checks");
  makePrivateDir(dir);
  const baseline = tree.repo && tree.root === tree.origin
    ? await takeBaseline(tree.repo, { dir, exclude: job.ownFiles })
    : undefined;
  let stage: ViewStage | undefined;
  try {
    stage = await mountView(run, role, tree, dir, baseline);
    if (role !== "worker") return stage;
    replaceJson(join(dir, VIEW_FILE), stage.view);
    if (record.view !== "private") updateRecord(runDir, record, { view: "private" });
    return stage;
  } catch (error) {
    closeView(stage ?? { dir, baseline });
    throw error;
  }
}
