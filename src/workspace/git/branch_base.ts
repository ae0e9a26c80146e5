// Where a branch left the one that it is meant for.
import { DelegateError } from "../../system/errors.ts";
import { quote } from "../../system/text.ts";
import type { Repo } from "../types.ts";
import { repoContext } from "./context.ts";
import { tryAsk } from "./run.ts";

const TRUNK = /^(main|master|trunk|develop|development|dev)$/;
/** The variables in which CI systems name a pull request's target. */
const TARGETS = ["GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "BITBUCKET_PR_DESTINATION_BRANCH"];
const FETCH = "git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'";

/** The last commit that HEAD shares with a ref, and how many it has made since. */
export interface Fork {
  ref: string;
  commit: string;
  ahead: number;
}

/** The commit that a revision names, if there is one. */
export function commitOf(repo: Repo, revision: string): Promise<string | undefined> {
  return tryAsk(
    repoContext(repo),
    "rev-parse",
    "--verify",
    "--quiet",
    "--end-of-options",
    `${revision}^{commit}`,
  );
}

/** Refuses a shallow clone, which may lack `what`. */
export async function refuseShallow(repo: Repo, what: string): Promise<void> {
  if (await tryAsk(repoContext(repo), "rev-parse", "--is-shallow-repository") !== "true") return;
  throw new DelegateError(`this clone is too shallow to hold ${what}: run ${FETCH}`);
}

/** The first parent of a commit; undefined for a root. */
export async function parentOf(repo: Repo, commit: string): Promise<string | undefined> {
  const parent = await commitOf(repo, `${commit}^`);
  if (
    !parent && /^tree .*\nparent /.test(await tryAsk(repoContext(repo), "cat-file", "commit", commit) ?? "")
  ) {
    await refuseShallow(repo, `the parent of ${commit.slice(0, 12)}`);
  }
  return parent;
}

async function forkFrom(repo: Repo, ref: string): Promise<Fork | undefined> {
  const tip = await commitOf(repo, ref);
  const commit = tip && await tryAsk(repoContext(repo), "merge-base", tip, "HEAD");
  if (!commit) return undefined;
  const ahead = Number(await tryAsk(repoContext(repo), "rev-list", "--count", `${commit}..HEAD`));
  return { ref: ref.replace(/^refs\/(heads|remotes)\//, ""), commit, ahead };
}

/** The fork from a ref that the user named, which may exist only on the remote. */
export async function namedFork(repo: Repo, name: string): Promise<Fork> {
  const fork = await forkFrom(repo, name) ?? await forkFrom(repo, `origin/${name}`);
  if (fork) return fork;
  await refuseShallow(repo, `the base ${quote(name)}`);
  throw new DelegateError(
    `the base ${quote(name)} is no commit that shares history with HEAD: fetch it, or name another`,
  );
}

/** The refs that HEAD's branch may be meant for: trunks, or on a trunk its remote self, or else the only other branch. */
async function likelyBases(repo: Repo): Promise<string[]> {
  const listed = await tryAsk(
    repoContext(repo),
    "for-each-ref",
    "--format=%(refname) %(symref) %(HEAD)",
    "refs/heads",
    "refs/remotes",
  );
  const refs = (listed ?? "").split("\n").filter(Boolean).map((line) => {
    const [ref, target, mark] = line.split(" ");
    return { ref, target, isCurrent: mark === "*", name: ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, "") };
  });
  const defaults = new Set(
    refs.filter(({ ref }) => refs.some(({ target }) => target === ref)).map(({ name }) => name),
  );
  const current = refs.find(({ isCurrent }) => isCurrent)?.name ?? "";
  const others = refs.filter(({ target, isCurrent }) => !target && !isCurrent);
  const isTrunk = (name: string): boolean => TRUNK.test(name) || defaults.has(name);
  const trunks = others.filter(({ name }) =>
    TRUNK.test(current) ? name === current : isTrunk(name) && name !== current
  );
  const rest = others.filter(({ name }) => isTrunk(current) ? name === current : name !== current);
  const isOneBranch = new Set(rest.map(({ name }) => name)).size === 1;
  return (trunks.length || !isOneBranch ? trunks : rest).map(({ ref }) => ref);
}

/** The nearest fork that leaves HEAD with commits of its own; undefined if there is none. */
export async function findFork(repo: Repo): Promise<Fork | undefined> {
  const target = TARGETS.map((name) => repo.env[name]).find(Boolean);
  const aimed = target && await forkFrom(repo, `refs/remotes/origin/${target}`);
  const forks = aimed
    ? [aimed]
    : await Promise.all((await likelyBases(repo)).map((ref) => forkFrom(repo, ref)));
  return forks.flatMap((fork) => fork?.ahead ? [fork] : []).sort((a, b) => a.ahead - b.ahead)[0];
}
