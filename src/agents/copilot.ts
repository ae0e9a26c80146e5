import { readJson } from "../system/files.ts";
import { join } from "../system/path.ts";
import {
  commonFields,
  effortFlag,
  fileToolsOnly,
  firstNumber,
  firstText,
  modelFlag,
  nameFlag,
  objectsIn,
  openTool,
  option,
  readOnlyFlag,
  resumeFlags,
  sum,
  usageOf,
} from "./shared/common.ts";
import { classify, failure } from "./failures.ts";
import type { Agent, Launch, Settings } from "./types.ts";

// Which of these a worker has depends on its model.
const READING = "view,grep,rg,glob";
const EDITING = "create,edit,apply_patch";
/** Its events hold no token counts. */
const USAGE_FILE = "copilot-usage.json";

function modeOf({ access, web, relayFlags }: Settings): Launch {
  if (access === "full") return { args: ["--allow-all"], enforcedBy: null };
  if (access === "write" && relayFlags) {
    return { args: option("--allow-all-tools", relayFlags["allow-all-tools"]), enforcedBy: null };
  }
  // The variable would also trust the project's hooks.
  const env = { COPILOT_ALLOW_ALL: undefined };
  const args = ["--deny-tool=shell", "--disable-builtin-mcps", "--disallow-temp-dir"];
  if (access === "write") {
    args.push(`--available-tools=${READING},${EDITING}`, "--allow-tool=write");
    // A hook or a setting written there would run with the caller's rights. In a worktree, `.git` is a file.
    args.push("--deny-tool=write(.git/**)", "--deny-tool=write(.git)");
    return { args, env, ...fileToolsOnly("Copilot") };
  }
  // Plan mode alone still runs commands.
  args.push(`--available-tools=${READING}${web ? ",web_search" : ""}`, "--deny-tool=write");
  return {
    args: [...relayFlags ? ["--mode", "plan"] : [], ...args],
    env,
    enforcedBy: "Copilot's deny rules",
  };
}

/** The GitHub Copilot CLI. */
export const copilot: Agent = {
  key: "copilot",
  title: "GitHub Copilot",
  binary: "copilot",
  install: "npm install -g @github/copilot",
  login: "copilot login",
  homeVariable: "COPILOT_HOME",
  flags: {
    model: modelFlag(),
    effort: effortFlag(["low", "medium", "high", "xhigh", "max"]),
    ...resumeFlags,
    session: nameFlag("ID", "._:/-", resumeFlags.session.help),
    "read-only": readOnlyFlag,
    "allow-all-tools": {
      access: "write",
      help: "Approve edits and commands, with no sandbox. Needed to edit.",
    },
  },
  support: { readOnly: "deny rules", sandbox: null, usage: "tokens", ranVersion: "1.0.102" },
  probeFirst: true,
  cumulative: ["inputTokens", "cachedInputTokens", "outputTokens"],

  launch(settings, { brief, privateDir }) {
    const { args, ...mode } = modeOf(settings);
    const { session, scratchDir, allowWrite = [] } = settings;
    return {
      args: [
        ...["--output-format", "json", "--no-color", "--stream", "off", ...args],
        ...session ? [`--resume=${session}`] : option("--continue", settings.resumeLast),
        ...option("--model", settings.model),
        ...option("--effort", settings.effort),
        ...[...allowWrite, ...scratchDir ? [scratchDir] : []].flatMap((path) => ["--add-dir", path]),
        ...["--usage-output-file", join(privateDir, USAGE_FILE)],
      ],
      stdin: brief,
      ...mode,
    };
  },

  markers: {
    every: ['"assistant.message"', '"session.error"', '"model.call_failure"', '"sessionId"', '"denied"'],
    activity: ['"tool.execution_'],
  },

  read({ type, data, sessionId, usage }, transcript, { access, relayFlags }) {
    const { native } = transcript;
    if (type === "tool.execution_complete") transcript.openCalls.delete(data?.toolCallId);
    if (type === "assistant.message" && !data?.parentToolCallId) {
      transcript.message = firstText(data?.content, transcript.message);
      transcript.model = firstText(data?.model);
      transcript.retries = 0;
    } else if (type === "tool.execution_start") openTool(transcript, data?.toolCallId, data?.toolName);
    else if (type === "tool.execution_complete" && data?.error?.code === "denied") {
      transcript.deniedTools.push(transcript.activity ?? "a tool");
      // It goes on without the tool, and exits 0.
      if (!relayFlags) return;
      const fix = access === "write" && !relayFlags["allow-all-tools"] ? " Pass --allow-all-tools." : "";
      transcript.failure ??= failure(
        "worker_error",
        `copilot denied a tool call: ${firstText(data.error.message) ?? "no reason given"}${fix}`,
      );
    } else if (type === "model.call_failure") {
      transcript.retries++;
      transcript.retryCause = classify(
        firstText(data?.errorMessage) ?? "a request failed",
        firstNumber(data?.statusCode),
      );
    } else if (type === "session.error") {
      transcript.failure = classify(
        firstText(data?.message) ?? "Copilot reported an error",
        firstNumber(data?.statusCode),
      );
    } else if (type === "result") {
      Object.assign(transcript, { finished: true, sessionId: firstText(sessionId) });
      native.usage = usage;
    }
  },

  conclude(transcript, { context, stderr }) {
    const unknown = /^Error: (No session.* matched.*)/m.exec(stderr);
    if (unknown) transcript.failure = failure("session_not_found", unknown[1]);
    const models = objectsIn(
      Object.values(readJson(join(context.privateDir, USAGE_FILE))?.modelMetrics ?? {}),
    );
    const total = (name: string): number | null => sum(...models.map(({ usage }) => usage?.[name]));
    transcript.usage = usageOf({
      input: total("inputTokens"),
      cached: total("cacheReadTokens"),
      output: total("outputTokens"),
    });
  },

  relay: {
    timeout: "30m",
    fields: (view) => ({
      ...commonFields("copilot", "copilotVersion", view),
      copilotVersion: /\d+\.\d+\.\d+(-\w+)?/.exec(view.version ?? "")?.[0] ?? view.version,
      effort: view.settings.effort ?? null,
      allowAllTools: view.settings.access === "full" || Boolean(view.flags["allow-all-tools"]),
    }),
  },
};
