import { agentsWith, usualAgents } from "../../agents/load.ts";
import type { Access } from "../../agents/types.ts";
import type { Route } from "../../config/models.ts";
import { findType } from "../../config/find_type.ts";
import type { TaskType } from "../../config/task_types.ts";
import { allowances, defaultAccess } from "../../runs/access.ts";
import { provideHistory } from "../../runs/review_files.ts";
import { extendChain, parseChain } from "../../runs/chain.ts";
import { repoOf } from "../../engine/place.ts";
import { workerPrompt } from "../../runs/prompt.ts";
import type { Task } from "../../engine/types.ts";
import { checkFlagValue } from "../../system/flags.ts";
import { makePrivateDir, readText, remove, replaceFile } from "../../system/files.ts";
import { dirname, join } from "../../system/path.ts";
import { markdownOf, withCompanion } from "./documents.ts";
import type { Job } from "./job.ts";
import { metricsFile } from "./metrics.ts";
import { numberSetting } from "./script.ts";

/** The level for a type, and for the variables by which users have always chosen a CLI's mode. */
function accessFor(type: TaskType, agent: string): Access {
  const usual = defaultAccess(type.access);
  if (agent === "grok" && Deno.env.get("GROK_DELEGATE_PERMISSION_MODE") === "bypassPermissions") {
    return ["", "off"].includes(Deno.env.get("GROK_DELEGATE_SANDBOX") ?? "") && defaultAccess() !== "read"
      ? "full"
      : usual;
  }
  const sandbox = agent === "codex" && Deno.env.get("CODEX_DELEGATE_SANDBOX");
  if (!sandbox) return usual;
  const flag = usualAgents.codex.flags.sandbox;
  checkFlagValue("CODEX_DELEGATE_SANDBOX", flag, sandbox);
  return usual === "read" ? usual : (flag.access as Record<string, Access>)[sandbox];
}

/** Whether Codex runs a project's hooks unreviewed, and why. They run outside its sandbox. */
export function projectHooks(type: TaskType, access: Access): { enabled: boolean; source: string } {
  if (!type.resumable) return { enabled: false, source: "task_type_excluded" };
  const setting = Deno.env.get("DELEGATE_CODEX_HOOKS")?.trim().toLowerCase();
  const enabled = setting ? !["0", "false", "no", "off"].includes(setting) : access === "full";
  return { enabled, source: enabled ? "flag" : "disabled" };
}

/** Prompt lines for the types that work from a file or into a directory. */
function typeNotes(type: TaskType, { facts, script }: Job): string[] {
  if (type.name === "imagegen") {
    const folder = Deno.env.get("DELEGATE_IMAGEGEN_OUTPUT_DIR") || "delegate-imagegen-output";
    return [`Unless the request names a place, save them in ${folder}`];
  }
  const template = type.name === "htmldoc" &&
    readText(join(dirname(script), "..", "assets", "template.html"));
  if (!template) return [];
  const path = join(facts.run_dir, "template.html");
  replaceFile(path, template);
  return [`The template is ${path}`];
}

function requestText({ request, facts }: Job): string {
  if (request.bytes <= numberSetting("DELEGATE_REQUEST_INLINE_MAX", 262144)) return markdownOf(request);
  const path = join(facts.run_dir, "request.md");
  replaceFile(path, markdownOf(request));
  return `The request is long. Read all of it first: ${path}`;
}

/** The engine's task for a job. The files that the worker is pointed to are written here. */
export async function taskFor(job: Job, route: Route): Promise<Task> {
  const { facts, request, session } = job;
  const root = (await repoOf(Deno.cwd()))?.root;
  const type = await findType(facts.task_type, root);
  const agent = (await agentsWith(route.agent))[route.agent];
  const access = accessFor(type, agent.key);
  const cwd = root ?? Deno.cwd();
  const given = parseChain(JSON.stringify(request.fields.task_type_chain ?? [])) ?? [];
  const chain = extendChain(type.name, given.filter((name) => name !== type.name));
  const temp = join(facts.run_dir, "tmp");
  const reportFile = join(facts.run_dir, "report.md");
  makePrivateDir(temp);
  remove(reportFile);
  const notes = [
    ...typeNotes(type, job),
    ...await provideHistory(type, markdownOf(request), cwd, facts.run_dir),
  ];
  const documents = [facts.request_file, facts.response_file];
  const isUnnamed = type.modelIsNominal && facts.model === type.model && facts.model_source !== "env";
  return {
    door: "scripts",
    agent,
    type: type.name,
    chain,
    brief: workerPrompt(requestText(job), { agent, type, chain, notes }),
    objective: markdownOf(request),
    cwd,
    access,
    ...allowances(access),
    ...!isUnnamed && { model: route.model, modelName: facts.model },
    effort: route.effort,
    web: type.web,
    structured: true,
    reportFile,
    scratchDir: facts.run_dir,
    env: { TMPDIR: temp },
    keepSession: session !== undefined,
    session: session?.resumeId,
    trustHooks: agent.key === "codex" && projectHooks(type, access).enabled,
    shellTimeoutMs: numberSetting("DELEGATE_CHILD_BASH_TIMEOUT_MS", 300_000),
    stallMs: numberSetting("DELEGATE_OBSERVE_STALL_TIMEOUT_SECONDS", 0) * 1000,
    ownFiles: [
      facts.run_dir,
      facts.observe_file,
      ...documents.flatMap(withCompanion),
      metricsFile() ?? [],
    ].flat(),
    script: job.script,
  };
}
