import { headOf, leadsToHead, repoOf, routeModel } from "../../mod.ts";
import type { Context } from "../../system/context.ts";
import { catching, isDelegateError, systemCode } from "../../system/errors.ts";
import { readJson } from "../../system/files.ts";
import { quote } from "../../system/text.ts";
import { EXIT, ScriptError } from "./exit_codes.ts";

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
  throw new ScriptError(`follow-up unavailable: ${reason}`, EXIT.refused);
}

/** The CLI that a model belongs to; undefined if its name is invalid. */
export function agentOfModel(model: string): string | undefined {
  return catching(isDelegateError, () => routeModel(model).agent);
}

/** Where a resumable run stands in git. Undefined outside a repository, and before its first commit. */
export async function gitState(context: Context): Promise<Record<string, unknown> | undefined> {
  const repo = await repoOf(context);
  const head = repo && await headOf(repo);
  return head
    ? { repo_root: repo.root, worktree_root: repo.root, git_head: head.commit, git_branch: head.branch }
    : undefined;
}

/** Checks that the run of an observe file can be continued from here. */
export async function checkFollowup(observeFile: string, context: Context): Promise<Followed> {
  const previous = catching((error) => systemCode(error) !== undefined, () => readJson(observeFile)) ??
    refuseFollowup(`${quote(observeFile)} is not a readable observe file`);
  const { backend_session: session, lineage, run_context: earlier } = previous;
  const isText = (value: unknown): boolean => typeof value === "string" && value !== "";
  if (session?.persistence !== "resumable" || !isText(session.resume_id) || !isText(lineage?.lineage_id)) {
    refuseFollowup("the previous run did not end as resumable; start a new run with the whole request");
  }
  const model = session.model ?? previous.run?.model;
  if (
    !Object.hasOwn(RESUME_SOURCES, session.backend) || !isText(model) ||
    agentOfModel(model) !== session.backend
  ) {
    refuseFollowup("the previous run's backend cannot be resumed with its model");
  }
  if (session.home_dir) {
    refuseFollowup("its session lies in a private CLI home, with no login; start a new run");
  }
  const repo = await repoOf(context);
  if (!repo || earlier?.repo_root !== repo.root || earlier.worktree_root !== repo.root) {
    refuseFollowup("the previous run was in another work tree; run this there");
  }
  if (!await leadsToHead(repo, String(earlier.git_head))) {
    refuseFollowup("HEAD no longer descends from the commit that the previous run saw");
  }
  return {
    model,
    lineageId: lineage.lineage_id,
    resumeId: session.resume_id,
    resumeSource: session.resume_source ?? null,
  };
}
