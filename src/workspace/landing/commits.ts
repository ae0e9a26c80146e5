// Commits that hold some edits and nothing else, whatever the checkout and its index hold besides.
import { DelegateError, ifExists } from "../../system/errors.ts";
import { remove, stat } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { encode, quote } from "../../system/text.ts";
import type { Edit } from "../edit.ts";
import { unlessGitFails } from "../errors.ts";
import { type GitContext, repoContext, userContext, withIndex } from "../git/context.ts";
import { type GitPath, toGitPath } from "../git/path.ts";
import { ask, git, listPaths, tryAsk } from "../git/run.ts";
import { Conflict } from "../snapshot/restore.ts";
import type { Change, Repo } from "../types.ts";
import { diffTrees, entriesOf, mergeIntoIndex, storeEdits } from "./blobs.ts";

/** A hook may run a whole test suite. */
const HOOK_LIMIT_MS = 3_600_000;
const UNFINISHED = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

/** What one commit is to hold. */
export interface Draft {
  message: string;
  edits: Edit[];
  renames: Change[];
}

/** A draft, as the tree that it leads to. */
export interface Staged {
  message: string;
  tree: string;
}

/** Builds commits on HEAD, in indexes of its own under `scratch`. */
export class Commits {
  #context: GitContext;

  constructor(readonly repo: Repo, readonly scratch: string) {
    this.#context = repoContext(repo);
  }

  #head(): Promise<string | undefined> {
    return tryAsk(this.#context, "rev-parse", "-q", "--verify", "HEAD");
  }

  /** HEAD's tree, or the empty one before the first commit. */
  async headTree(): Promise<string> {
    const head = await this.#head();
    return await ask(this.#context, head ? ["rev-parse", `${head}^{tree}`] : ["mktree"], new Uint8Array());
  }

  /** A copy of the user's index, which keeps its file times, holding `tree` if one is given. */
  async #index(tree?: string): Promise<GitContext> {
    const file = join(this.scratch, "index");
    remove(file);
    ifExists(() => Deno.copyFileSync(join(this.repo.gitDir, "index"), file));
    const context = withIndex(this.#context, file);
    if (tree) await git(context, ["read-tree", "--reset", "-i", tree]);
    return context;
  }

  /** The tree that a draft makes of `tree`. Lines that were uncommitted beneath the edits stay out of it. */
  async treeWith(tree: string, { edits, renames }: Omit<Draft, "message">): Promise<string> {
    const stored = await storeEdits(this.repo, tree, edits, this.scratch);
    const index = await this.#index(tree);
    // Under its new name, a file that git never had would be committed whole.
    const entries = renames.length ? await entriesOf(index) : undefined;
    const untracked = renames.filter(({ path, from }) =>
      !entries!.has(toGitPath(from!)) && !entries!.has(toGitPath(path))
    );
    const conflicts: GitPath[] = [
      ...untracked.map(({ from }) => toGitPath(from!)),
      ...await mergeIntoIndex(index, stored, this.scratch),
    ];
    if (conflicts.length) {
      throw new Conflict(
        "the run's lines cannot be told from uncommitted or later work, or lie in a submodule",
        conflicts,
        "commit that work first, or use plain apply",
      );
    }
    return await ask(index, ["write-tree"]);
  }

  /** The drafts that change something, one on top of the other. */
  async stage(drafts: Draft[]): Promise<Staged[]> {
    const staged: Staged[] = [];
    let last = await this.headTree();
    for (const draft of drafts) {
      const tree = await this.treeWith(last, draft);
      if (tree !== last) staged.push({ message: draft.message, tree: last = tree });
    }
    return staged;
  }

  /** Refuses commits on HEAD that would conclude a merge, or that the user's staged edits are in the way of. */
  async checkCommittable(staged: Staged[]): Promise<void> {
    if (UNFINISHED.some((name) => stat(join(this.repo.gitDir, name)))) {
      throw new DelegateError("a merge, a cherry-pick or a revert is under way: finish it first", "conflict");
    }
    const edits = await diffTrees(this.#context, await this.headTree(), staged.at(-1)!.tree);
    const conflicts = await mergeIntoIndex(await this.#index(), edits, this.scratch);
    if (conflicts.length) {
      throw new Conflict(
        "staged edits conflict with the run's",
        conflicts,
        "unstage them, or use plain apply",
      );
    }
  }

  /** Commits on HEAD as the user, through their hooks. Their index gains the same lines, and keeps its own. */
  async commit(staged: Staged[]): Promise<string[]> {
    const { repo, scratch } = this;
    const made: string[] = [];
    let planned = await this.headTree();
    for (const { message, tree } of staged) {
      const before = await this.headTree();
      const index = await this.#index(before);
      // A hook may have changed the commit before this one.
      const conflicts = await mergeIntoIndex(index, await diffTrees(index, planned, planned = tree), scratch);
      if (conflicts.length) {
        throw new Conflict(
          "a hook's changes conflict with the next run's",
          conflicts,
          "commit the rest yourself",
        );
      }
      const asUser = {
        ...userContext(repo.root, repo.env, { GIT_INDEX_FILE: index.env.GIT_INDEX_FILE }),
        timeLimitMs: HOOK_LIMIT_MS,
        runsHooks: true,
      };
      await git(asUser, ["commit", "-q", "--cleanup=whitespace", "-F", "-"], [encode(message)]);
      await mergeIntoIndex(
        this.#context,
        await diffTrees(this.#context, before, await this.headTree()),
        scratch,
      );
      made.push((await this.#head())!);
    }
    return made;
  }

  /** Refuses a name that git would not take for a new branch. */
  async checkBranchName(name: string): Promise<void> {
    const answers = (...args: string[]): Promise<unknown> => unlessGitFails(git(this.#context, args));
    if (name.startsWith("-") || name === "HEAD" || !await answers("check-ref-format", `refs/heads/${name}`)) {
      throw new DelegateError(`${quote(name)} is no valid name for a branch`);
    }
    if (await answers("show-ref", "--verify", "-q", `refs/heads/${name}`)) {
      throw new DelegateError(`the branch ${quote(name)} exists: choose another name`);
    }
  }

  /** Makes a new branch from HEAD. The checkout, its index and HEAD stay as they are, so no hook runs. */
  async branch(name: string, staged: Staged[]): Promise<string[]> {
    const signs = await tryAsk(this.#context, "config", "--type=bool", "commit.gpgSign") === "true";
    const made: string[] = [];
    const head = await this.#head();
    for (const { message, tree } of staged) {
      const parent = made.at(-1) ?? head;
      made.push(
        await ask(this.#context, [
          "commit-tree",
          ...signs ? ["-S"] : [],
          ...parent ? ["-p", parent] : [],
          tree,
        ], encode(message)),
      );
    }
    await git(this.#context, ["update-ref", "-m", "delegate apply", `refs/heads/${name}`, made.at(-1)!, ""]);
    return made;
  }

  /** Takes edits out of the index, where it has them just as they were made and HEAD does not. Returns those paths. */
  async unstage(edits: Edit[]): Promise<GitPath[]> {
    const tree = await this.headTree();
    const staged = new Set(
      await listPaths(this.#context, ["diff-index", "--cached", "--name-only", "-z", tree]),
    );
    const suspects = edits.filter(({ path }) => staged.has(path));
    if (!suspects.length) return [];
    const [now, committed] = [await entriesOf(this.#context), await entriesOf(await this.#index(tree))];
    const exact = (await storeEdits(this.repo, tree, suspects, this.scratch)).filter(({ path, after }) =>
      now.get(path)?.id === after?.id
    );
    const back = exact.map(({ path }) => ({ path, before: now.get(path), after: committed.get(path) }));
    return (await mergeIntoIndex(this.#context, back, this.scratch)).length
      ? []
      : back.map(({ path }) => path);
  }
}
