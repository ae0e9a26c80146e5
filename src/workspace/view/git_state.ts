// What a worker did to git's state in its view. None of it is delivered, so it must not be where the work is.
import { quote } from "../../system/text.ts";
import type { GitContext } from "../git/context.ts";
import { tryAsk } from "../git/run.ts";

const MAX_NAMED = 5;

/** What became of the git state. */
export interface GitOutcome {
  /** Why the view's files are not the work. */
  fault?: string;
  /** The revisions that hold what the worker committed or stashed, as `git bundle` takes them. */
  revisions: string[];
  warnings: string[];
  isChanged: boolean;
}

interface Refs {
  head?: string;
  /** The full name of HEAD's branch; undefined where it is detached. */
  branch?: string;
  tips: Map<string, string>;
}

async function readRefs(context: GitContext): Promise<Refs | undefined> {
  const [listed, head, branch] = await Promise.all([
    tryAsk(
      context,
      "for-each-ref",
      "--format=%(refname) %(objectname)",
      "refs/heads",
      "refs/tags",
      "refs/stash",
    ),
    tryAsk(context, "rev-parse", "-q", "--verify", "HEAD"),
    tryAsk(context, "symbolic-ref", "-q", "HEAD"),
  ]);
  if (listed === undefined) return undefined;
  const tips = listed.split("\n").filter(Boolean).map((line) => line.split(" ") as [string, string]);
  return { head, branch, tips: new Map(tips) };
}

const short = (ref: string): string => quote(ref.replace(/^refs\/\w+\//, ""));

/** Compares git in a view with the user's own. `start` is the commit and the branch that the view began on. */
export async function inspectGit(
  inView: GitContext,
  outside: GitContext,
  start?: Pick<Refs, "head" | "branch">,
): Promise<GitOutcome> {
  const [own, users] = await Promise.all([readRefs(inView), readRefs(outside)]);
  if (!own || !users) {
    return {
      revisions: [],
      warnings: ["the worker damaged git's files in its view; yours are whole"],
      isChanged: true,
    };
  }
  const isAncestor = async (old: string, next: string | undefined): Promise<boolean> =>
    old === next ||
    next !== undefined && await tryAsk(inView, "merge-base", "--is-ancestor", old, next) !== undefined;
  const moved = [...own.tips].filter(([name, id]) => users.tips.get(name) !== id).map(([name]) => name);
  // The user may have moved on meanwhile, and the view shows that too.
  const starts = [users, start ?? users];
  let base: string | null | undefined = null;
  for (const { head } of starts) {
    if (base === null && (!head || await isAncestor(head, own.head))) base = head;
  }
  const strays: string[] = [];
  for (const name of moved.filter((name) => name.startsWith("refs/heads/"))) {
    if (!await isAncestor(own.tips.get(name)!, own.head)) strays.push(name);
  }
  const stash = moved.includes("refs/stash") ? own.tips.get("refs/stash") : undefined;
  const isNewStash = stash && !(await tryAsk(outside, "stash", "list", "--format=%H"))?.includes(stash);
  const isElsewhere = own.branch && users.tips.has(own.branch) &&
    starts.every(({ branch }) => branch !== own.branch) &&
    starts.every(({ head }) => head !== users.tips.get(own.branch!));
  const fault = isNewStash
    ? "left work in a stash"
    : strays.length
    ? `left work on the branch ${short(strays[0])}`
    : isElsewhere
    ? `switched to the branch ${short(own.branch!)}`
    : base === null
    ? "moved HEAD to a commit that does not descend from its start"
    : undefined;
  const range = base ? `${base}..HEAD` : "HEAD";
  const subjects = fault || own.head === base
    ? []
    : (await tryAsk(inView, "log", "--no-show-signature", "--format=%s", range, "--"))?.split("\n") ?? [];
  const named = subjects.slice(0, MAX_NAMED).map((subject) => quote(subject)).join(", ") +
    (subjects.length > MAX_NAMED ? ", …" : "");
  const refs = moved.filter((name) => !users.tips.has(name) && name !== users.branch).map(short);
  return {
    fault,
    revisions: [...own.head ? ["HEAD"] : [], ...moved, ...users.head ? [`^${users.head}`] : []],
    warnings: [
      ...subjects.length
        ? [
          `the worker's ${
            subjects.length === 1 ? "commit arrives" : `${subjects.length} commits arrive`
          } as edits: ${named}`,
        ]
        : [],
      ...refs.length && !fault
        ? [`the worker's new branches and tags are not delivered: ${refs.join(", ")}`]
        : [],
    ],
    isChanged: moved.length > 0 || own.tips.size !== users.tips.size || own.branch !== users.branch ||
      own.head !== users.head,
  };
}
