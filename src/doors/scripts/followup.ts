import { routeModel } from "../../config/models.ts";
import { headOf, leadsToHead, repoOf } from "../../engine/place.ts";
import { attempt, UserError } from "../../system/errors.ts";
import { readJson } from "../../system/files.ts";
import { quote } from "../../system/text.ts";
import { EXIT } from "./script.ts";

/** How each CLI that can be resumed comes by its session id. */
export const RESUME_SOURCES: Record<string, string> = {
  claude: "session_id_arg",
  codex: "codex_json",
  devin: "devin_atif_export",
  cursor: "cursor_create_chat",
};

/** The session that a follow-up continues. */
export interface Followed {
  model: string;
  lineageId: string;
  resumeId: string;
  resumeSource: string | null;
}

/** Refuses a follow-up. It never becomes a fresh run. */
export function refuseFollowup(reason: string): never {
  throw new UserError(`follow-up unavailable: ${reason}`, EXIT.refused);
}

/** Where a resumable run stands in git. Undefined outside a repository, and before its first commit. */
export async function runContext(): Promise<Record<string, unknown> | undefined> {
  const repo = await repoOf(Deno.cwd());
  const head = repo && await headOf(repo);
  return head
    ? { repo_root: repo.root, worktree_root: repo.root, git_head: head.commit, git_branch: head.branch }
    : undefined;
}

/** Checks that the run of an observe file can be continued from here. */
export async function checkFollowup(observeFile: string): Promise<Followed> {
  const previous = readJson(observeFile) ??
    refuseFollowup(`${quote(observeFile)} is not a readable observe file`);
  const { backend_session: session, lineage, run_context: context } = previous;
  const isText = (value: unknown): boolean => typeof value === "string" && value !== "";
  if (session?.persistence !== "resumable" || !isText(session.resume_id) || !isText(lineage?.lineage_id)) {
    refuseFollowup("the previous run did not end as resumable; start a new run with the whole request");
  }
  const model = session.model ?? previous.run?.model;
  if (
    !Object.hasOwn(RESUME_SOURCES, session.backend) ||
    attempt(() => routeModel(model).agent) !== session.backend
  ) {
    refuseFollowup("the previous run's backend cannot be resumed with its model");
  }
  if (session.home_dir) {
    refuseFollowup("its session lies in a private CLI home, with no login; start a new run");
  }
  const repo = await repoOf(Deno.cwd());
  if (!repo || context?.repo_root !== repo.root || context.worktree_root !== repo.root) {
    refuseFollowup("the previous run was in another work tree; run this there");
  }
  if (!await leadsToHead(repo, String(context.git_head))) {
    refuseFollowup("HEAD no longer descends from the commit that the previous run saw");
  }
  return {
    model,
    lineageId: lineage.lineage_id,
    resumeId: session.resume_id,
    resumeSource: session.resume_source ?? null,
  };
}
