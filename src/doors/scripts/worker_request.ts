// What a job asks of the library: its settings, its task, and the files that the worker is pointed to.
import {
  type Access,
  defaultAccess,
  findType,
  parseChain,
  repoOf,
  type RunOptions,
  type RunSettings,
  type TaskType,
  usualAgents,
} from "../../mod.ts";
import type { Env } from "../../system/context.ts";
import { makePrivateDir, readText, remove, replaceFile } from "../../system/files.ts";
import { checkValue } from "../../system/flags.ts";
import { dirname, join } from "../../system/path.ts";
import { markdownOf, withCompanion } from "./documents.ts";
import type { Job } from "./job.ts";
import { metricsFile } from "./metrics.ts";
import { numberSetting } from "./script.ts";

/** A longer silence is more than a timer can count, and as good as no limit. */
const MAX_STALL_SECONDS = 2_000_000;

/** The level that the scripts' own variables choose for a CLI, if they choose one over the `usual`. */
function chosenAccess(agent: string, usual: Access, env: Env): Access | undefined {
  if (agent === "grok" && env.GROK_DELEGATE_PERMISSION_MODE === "bypassPermissions") {
    const isSandboxOff = ["", "off"].includes(env.GROK_DELEGATE_SANDBOX ?? "");
    return isSandboxOff && defaultAccess("write", env) !== "read" ? "full" : undefined;
  }
  const sandbox = agent === "codex" && env.CODEX_DELEGATE_SANDBOX;
  if (!sandbox) return undefined;
  const option = usualAgents.codex.options!.sandbox;
  checkValue("CODEX_DELEGATE_SANDBOX", option, sandbox);
  return usual === "read" ? undefined : option.access![sandbox];
}

/** Whether Codex runs a project's hooks unreviewed, and why. They run outside its sandbox. */
export function projectHooks(type: TaskType, access: Access, env: Env): { enabled: boolean; source: string } {
  if (!type.resumable) return { enabled: false, source: "task_type_excluded" };
  const setting = env.DELEGATE_CODEX_HOOKS?.trim().toLowerCase();
  const enabled = setting ? !["0", "false", "no", "off"].includes(setting) : access === "full";
  return { enabled, source: enabled ? "flag" : "disabled" };
}

/** The settings for a job whose model belongs to `agent`. */
export async function settingsFor(
  { facts, request, session, invocation }: Job,
  agent: string,
): Promise<RunSettings> {
  const { env } = invocation;
  const root = (await repoOf(invocation))?.root;
  const type = await findType(facts.task_type, root, env);
  const usual = defaultAccess(type.access, env);
  const access = chosenAccess(agent, usual, env);
  const chain = parseChain(JSON.stringify(request.fields.task_type_chain ?? [])) ?? [];
  const isNominal = type.modelIsNominal && facts.model === type.model && facts.model_source !== "env";
  const stallSeconds = numberSetting("DELEGATE_OBSERVE_STALL_TIMEOUT_SECONDS", 0, env);
  return {
    cwd: root,
    defaults: "policy",
    agent,
    model: isNominal ? undefined : facts.model,
    type: type.name,
    // A request's chain ends with its own type.
    chain: chain.filter((name) => name && name !== type.name),
    access,
    session: session?.resumeId,
    keepSession: session !== undefined,
    shellTimeoutMs: numberSetting("DELEGATE_CHILD_BASH_TIMEOUT_MS", 300_000, env),
    stallTimeout: stallSeconds && stallSeconds <= MAX_STALL_SECONDS ? `${stallSeconds}s` : null,
    agentOptions: agent === "codex"
      ? { trustHooks: projectHooks(type, access ?? usual, env).enabled }
      : undefined,
  };
}

/** The task's text. A long request is written to a file, which the text names. */
export function taskFor({ request, facts, invocation }: Job): string {
  if (request.bytes <= numberSetting("DELEGATE_REQUEST_INLINE_MAX", 262144, invocation.env)) {
    return markdownOf(request);
  }
  const path = join(facts.run_dir, "request.md");
  replaceFile(path, markdownOf(request));
  return `The request is long. Read all of it first: ${path}`;
}

/** Prompt lines for the types that work from a file or into a directory. */
function typeNotes({ facts, invocation: { env, script } }: Job): string[] {
  if (facts.task_type === "imagegen") {
    const folder = env.DELEGATE_IMAGEGEN_OUTPUT_DIR || "delegate-imagegen-output";
    return [`Unless the request names a place, save them in ${folder}`];
  }
  const template = facts.task_type === "htmldoc" &&
    readText(join(dirname(script), "..", "assets", "template.html"));
  if (!template) return [];
  const path = join(facts.run_dir, "template.html");
  replaceFile(path, template);
  return [`The template is ${path}`];
}

/** Prepares the run directory, and says where the run's files are. */
export function optionsFor(job: Job, moveIfKilled: NonNullable<RunOptions["moveIfKilled"]>): RunOptions {
  const { facts, request, invocation } = job;
  const temp = join(facts.run_dir, "tmp");
  const reportFile = join(facts.run_dir, "report.md");
  makePrivateDir(temp);
  remove(reportFile);
  return {
    door: "scripts",
    script: invocation.script,
    scratchDir: facts.run_dir,
    reportFile,
    extraEnv: { TMPDIR: temp },
    notes: typeNotes(job),
    objective: markdownOf(request),
    listsDirtyFiles: true,
    ownFiles: [
      facts.run_dir,
      facts.observe_file,
      ...[facts.request_file, facts.response_file].flatMap(withCompanion),
      metricsFile(invocation) ?? [],
      moveIfKilled.from,
    ].flat(),
    moveIfKilled,
  };
}
