import { findAgent } from "../../agents/load.ts";
import type { ResolvedRequest } from "../../store/request.ts";
import type { Context } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { warnOf } from "../../system/text.ts";
import { namedFork, refuseShallow } from "../../workspace/git/branch_base.ts";
import type { Repo } from "../../workspace/types.ts";
import { findRun } from "../find.ts";
import { recoverLost } from "../recover.ts";
import { branchDiff, commitDiff, currentDiffs, runDiff } from "./diffs.ts";
import { fit } from "./fit.ts";
import type { Diff, Subject } from "./types.ts";

/** Some 100,000 tokens, and what fits in an argument. */
const [MAX_BYTES, MAX_ARGUMENT_BYTES] = [400_000, 100_000];

async function askedDiff(
  { review }: ResolvedRequest,
  repo: Repo,
  context: Context,
): Promise<Diff & Partial<Subject>> {
  const { run: id, commit, base } = review!;
  if (commit) return await commitDiff(repo, commit);
  if (base) return await branchDiff(repo, await namedFork(repo, base));
  if (id) {
    const run = await recoverLost(await findRun(id, context), context);
    return { ...runDiff(run), runDir: run.dir };
  }
  const [first] = await currentDiffs(repo);
  if (first) return await first();
  await refuseShallow(repo, "the branch's base");
  throw new DelegateError(
    "nothing is uncommitted, and no base is behind HEAD: pass --base REF, or --commit HEAD",
  );
}

/** Gathers what a request's reviewers get. Refuses a review that would have nothing to read. */
export async function gatherSubject(
  request: ResolvedRequest,
  repo: Repo,
  context: Context,
): Promise<Subject> {
  const { worker, sideBySide = [], fallbacks = [] } = request;
  const agents = await Promise.all(
    [worker, ...sideBySide, ...fallbacks].map(({ agent }) => findAgent(agent, "--by")),
  );
  const maxBytes = agents.some(({ capabilities }) => capabilities.briefInArgument)
    ? MAX_ARGUMENT_BYTES
    : MAX_BYTES;
  const diff = await askedDiff(request, repo, context);
  const subject = await fit(diff, maxBytes, repo, context);
  if (subject.patch) return { ...subject, commit: diff.commit, runDir: diff.runDir };
  const [omitted = "no file changed"] = warnOf(
    "these are binary, secret or too large",
    subject.reviewed.omitted,
  );
  throw new DelegateError(`there is nothing to review in ${diff.about}, as ${omitted}`);
}
