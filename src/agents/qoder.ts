import { claudeReader } from "./claude/events.ts";
import type { Reader } from "./events.ts";
import { failure } from "./failures.ts";
import { variable } from "./shared/account.ts";
import { addDirArgs, option, plainPrompt } from "./shared/args.ts";
import { fileToolsOnly, hasFileToolsOnly } from "./shared/file_tools.ts";
import { details } from "./shared/make_event.ts";
import { addDirs, modeOption, planMode, textOption } from "./shared/options.ts";
import { COUNT_RULE, modelRule, SESSION_RULE } from "./shared/value_rules.ts";
import { homePath, ownFolder } from "./shared/footprint.ts";
import type { Access, Agent, Settings } from "./types.ts";

const LEVELS: Record<string, Access> = {
  default: "write",
  accept_edits: "write",
  auto: "write",
  bypass_permissions: "full",
  dont_ask: "write",
  plan: "read",
};

function modeOf(settings: Settings): string {
  if (settings.access === "full") return "bypass_permissions";
  if (settings.access === "read") return settings.options?.planMode ? "plan" : "dont_ask";
  if (hasFileToolsOnly(settings)) return "accept_edits";
  const asked = textOption(settings, "permissionMode");
  return asked && LEVELS[asked] === "write" ? asked : "auto";
}

/** The only tools that the worker gets; undefined for all. */
function toolsOf(settings: Settings): string[] | undefined {
  const reading = ["Read", "Grep", "Glob"];
  if (settings.access === "read") return reading;
  return hasFileToolsOnly(settings) ? [...reading, "Edit", "Write"] : undefined;
}

function reader(settings: Settings): Reader {
  const claude = claudeReader();
  const mode = modeOf(settings);
  return {
    ...claude,
    always: {
      ...claude.always,
      init(event) {
        const events = claude.always.init(event);
        // In a folder that the user has not trusted it drops the mode, and would deny every edit.
        if (event.permissionMode !== "default" || ["default", "dont_ask", "plan"].includes(mode)) {
          return events;
        }
        const text = `Qoder refused the mode ${mode}: open qodercli here, and trust the folder`;
        return [...events, { type: "failure", failure: failure("worker_error", text), isFatal: true }];
      },
      result: (result) => [
        details({ usage: result.usage, errors: result.errors, denials: result.permission_denials }),
        // It bills in credits, so a cost in dollars says nothing.
        ...claude.always.result({ ...result, total_cost_usd: null, cost_usd: null }),
      ],
    },
  };
}

/** The Qoder CLI. Its events are Claude Code's. */
export const qoder: Agent = {
  key: "qoder",
  title: "Qoder",
  binary: "qodercli",
  install: "npm install -g @qoder-ai/qodercli",
  login: "qodercli login",
  homeVariable: "QODER_CONFIG_DIR",
  testedVersion: null,
  capabilities: {
    model: modelRule(" ()"),
    session: SESSION_RULE,
    readOnly: "reading tools only",
    sandbox: null,
    usage: "tokens",
  },

  footprint: (settings) => ({
    ...ownFolder(
      homePath(settings, ".qoder", "QODER_CONFIG_DIR"),
      "settings.json AGENTS.md agents/ commands/ hooks/ plugins/ skills/",
    ),
    variables: ["QODER_PERSONAL_ACCESS_TOKEN"],
  }),
  options: {
    permissionMode: modeOption(LEVELS),
    planMode,
    addDirs,
    contextWindow: { type: "text", ...COUNT_RULE },
  },
  account: ({ env }) => ({ credentials: [variable("QODER_PERSONAL_ACCESS_TOKEN", env)] }),

  launch(settings, { brief }) {
    const { access, options } = settings;
    const tools = toolsOf(settings);
    return {
      args: [
        ...tools ? ["--tools", ...tools, "--strict-mcp-config"] : [],
        ...["-p", "--output-format", "stream-json", "--permission-mode", modeOf(settings)],
        // A project's settings hold hooks and approvals.
        ...option("--setting-sources", access !== "full" && "user"),
        ...option("--model", settings.model),
        ...option("--context-window", options?.contextWindow),
        ...option("--resume", settings.session),
        ...option("-c", settings.resumeLast),
        ...addDirArgs(settings),
        ...option("--add-dir", settings.scratchDir),
      ],
      stdin: plainPrompt(brief),
      details: { askedMode: modeOf(settings) },
      ...tools && access === "write"
        ? fileToolsOnly("Qoder", settings.shellFix)
        : { enforcedBy: tools ? "Qoder with reading tools only" : null },
    };
  },

  reader,
};
