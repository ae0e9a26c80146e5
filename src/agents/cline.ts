import { UserError } from "../system/errors.ts";
import { homeDir, listNames, readJson } from "../system/files.ts";
import { join } from "../system/path.ts";
import {
  commonFields,
  effortFlag,
  firstNumber,
  firstText,
  modelFlag,
  openTool,
  option,
  usageOf,
} from "./shared/common.ts";
import { classify, failure } from "./failures.ts";
import { projectDirs } from "./shared/project_dirs.ts";
import { providerFields, providerFlag, providerOf, providerSummary } from "./shared/provider.ts";
import type { Agent, Launch, Settings, Transcript, WorkerEvent } from "./types.ts";

const PROJECT_CODE = [".clinerules/hooks", ".cline/hooks", ".cline/plugins"];
const NOT_FOR_READING = [
  ...["run_commands", "editor", "apply_patch", "switch_to_act_mode", "ask_question"],
  ...["spawn_agent", "ux_verifier", "team_spawn_teammate", "team_run_task"],
];

function approvesWrites({ access, relayFlags }: Settings): boolean {
  return access !== "read" && relayFlags?.["auto-approve"] !== "false";
}

/** With approval off Cline refuses even to read a file, so a reading worker loses the other tools instead. */
function readingSetup({ web }: Settings, dir: string): Required<Pick<Launch, "env" | "files">> {
  const { env } = Deno;
  const data = env.get("CLINE_DATA_DIR") ||
    join(env.get("CLINE_DIR") || join(homeDir() ?? "/", ".cline"), "data");
  const own = readJson(
    env.get("CLINE_GLOBAL_SETTINGS_PATH") || join(data, "settings", "global-settings.json"),
  );
  const disabledTools = [own?.disabledTools ?? [], NOT_FOR_READING, web ? [] : "fetch_web_content"].flat();
  const [settings, mcp] = [join(dir, "cline-settings.json"), join(dir, "cline-mcp.json")];
  return {
    env: { CLINE_GLOBAL_SETTINGS_PATH: settings, CLINE_MCP_SETTINGS_PATH: mcp },
    files: { [settings]: JSON.stringify({ ...own, disabledTools }), [mcp]: '{"mcpServers":{}}' },
  };
}

function readResult(result: WorkerEvent, transcript: Transcript): void {
  const { finishReason, text, usage, durationMs } = result;
  Object.assign(transcript.native, { finishReason, usage, durationMs });
  transcript.finished = true;
  transcript.message = firstText(text);
  transcript.model = firstText(result.model?.id, result.model, transcript.model);
  transcript.turns = firstNumber(result.iterations);
  // The aggregate holds subagents too. A model with no known price is given a cost of zero.
  const { inputTokens, cacheReadTokens, outputTokens, totalCost } = result.aggregateUsage ?? usage ?? {};
  transcript.usage = usageOf({
    input: inputTokens,
    cached: cacheReadTokens,
    output: outputTokens,
    cost: totalCost || null,
  });
  if (finishReason === "completed") return;
  const said = `cline ended with finishReason "${firstText(finishReason)}"`;
  const message = finishReason === "error" ? `${said}: ${firstText(text)}` : said;
  transcript.failure = transcript.native.errorClass === "auth" ? failure("auth", message) : classify(message);
}

/** The Cline CLI. A headless run names no session, so none can be resumed. */
export const cline: Agent = {
  key: "cline",
  title: "Cline",
  binary: "cline",
  install: "npm install -g cline",
  login: "cline auth",
  homeVariable: "CLINE_DIR",
  flags: {
    provider: providerFlag,
    model: modelFlag(),
    thinking: { ...effortFlag(["none", "low", "medium", "high", "xhigh"]), means: "effort" },
    plan: { access: "read", help: "Let the worker read but not write." },
    "auto-approve": { value: "BOOL", allowed: ["true", "false"], help: "false refuses every tool call." },
    approve: { help: "Trust the project's hooks and plugins, which run with the user's rights." },
  },
  support: { readOnly: "disabled tools", sandbox: null, usage: "tokens and cost", ranVersion: "3.0.76" },
  probeFirst: true,
  // Its editor writes anywhere, so taking the shell away would confine nothing.
  alwaysHasShell: true,

  check({ cwd, access, relayFlags, trustHooks }) {
    if (access === "read" && relayFlags?.["auto-approve"] === "true") {
      throw new UserError("--plan conflicts with --auto-approve true: pass only one");
    }
    if (access === "full" || trustHooks || relayFlags?.approve) return;
    const code = projectDirs(cwd).flatMap((dir) => PROJECT_CODE.map((path) => join(dir, path)))
      .find((path) => listNames(path).length);
    const consent = relayFlags ? "--approve" : "--full-access";
    if (code) throw new UserError(`Cline would run the code in ${code}: review it, then pass ${consent}`);
  },

  launch(settings, { brief, privateDir }) {
    const reading = settings.access === "read" ? readingSetup(settings, privateDir) : undefined;
    return {
      args: [
        ...["--json", "-v", "--auto-approve", String(Boolean(reading) || approvesWrites(settings))],
        // With no mode named it runs one that asks the model again and again until it calls a closing tool.
        reading ? "--plan" : "--act",
        ...option("--provider", providerOf(settings)),
        ...option("--model", settings.model),
        ...option("--thinking", settings.effort),
        // JSON mode needs a prompt, to which stdin is appended.
        "Do this task:",
      ],
      stdin: brief,
      // Otherwise a shared daemon does the work, with its own environment, and outlives the run.
      env: { CLINE_SESSION_BACKEND_MODE: "local", ...reading?.env },
      files: reading?.files,
      enforcedBy: reading ? "Cline's disabled tools" : null,
    };
  },

  markers: { every: ['"run_', '"errorClass"'], activity: ['"toolName"'] },

  read(line, transcript) {
    const { type, event } = line;
    if (type === "run_start") {
      transcript.sessionId = firstText(line.sessionId);
      transcript.model = firstText(line.modelId);
      transcript.native.provider = firstText(line.providerId);
    }
    if (type === "run_result") readResult(line, transcript);
    if (type === "run_aborted") {
      transcript.native.finishReason = "aborted";
      transcript.failure ??= failure(
        "worker_error",
        `cline was aborted: ${firstText(line.message, line.reason)}`,
      );
    }
    if (event?.type === "error") transcript.native.errorClass = event.errorClass;
    if (event?.type === "content_start" && event.toolName) {
      openTool(transcript, event.toolCallId, event.toolName);
    }
    if (event?.type === "content_end") transcript.openCalls.delete(event.toolCallId);
  },

  conclude(transcript, { succeeded }) {
    if (succeeded && !transcript.finished) {
      transcript.failure ??= failure("no_output", "cline gave no result");
    }
  },

  relay: {
    timeout: "30m",
    summary: providerSummary,
    fields: (view) => ({
      ...commonFields("cline", "clineVersion", view),
      ...providerFields(view),
      planMode: view.settings.access === "read",
      autoApprove: approvesWrites(view.settings),
      finishReason: view.transcript.native.finishReason ?? null,
      durationMs: view.transcript.native.durationMs ?? null,
    }),
  },
};
