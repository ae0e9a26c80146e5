import { DelegateError } from "../../system/errors.ts";
import { option, plainPrompt } from "../shared/args.ts";
import { hasFileToolsOnly } from "../shared/file_tools.ts";
import { allMessages, provider, trustProject } from "../shared/options.ts";
import { modelRule, SESSION_RULE } from "../shared/value_rules.ts";
import { homePath, ownFolder, variablesIn } from "../shared/footprint.ts";
import { cloudLogins, providerKeys } from "../shared/providers.ts";
import type { Agent, Launch, LaunchContext, Settings } from "../types.ts";
import { piReader } from "./events.ts";
import { guardedTools } from "./guard.ts";

const READERS = ["read", "grep", "find", "ls"];

function toolsOf(settings: Settings, context: LaunchContext): Launch {
  if (hasFileToolsOnly(settings)) return guardedTools("Pi", READERS, settings, context);
  if (settings.access !== "read") return { args: [], enforcedBy: null };
  return { args: ["--tools", READERS.join()], enforcedBy: "Pi's tool list" };
}

/** The Pi coding agent. */
export const pi: Agent = {
  key: "pi",
  title: "Pi",
  binary: "pi",
  install: "npm install -g @earendil-works/pi-coding-agent",
  login: "pi auth login PROVIDER",
  homeVariable: "PI_CODING_AGENT_DIR",
  testedVersion: "1.12.0",
  capabilities: {
    model: modelRule(),
    effort: { allowed: ["off", "minimal", "low", "medium", "high", "xhigh", "max"] },
    session: SESSION_RULE,
    readOnly: "its tool list",
    sandbox: null,
    usage: "tokens and cost",
  },

  footprint(settings) {
    const home = homePath(settings, ".pi/agent", "PI_CODING_AGENT_DIR");
    return {
      ...ownFolder(
        home,
        "settings.json models.json mcp.json AGENTS.md SYSTEM.md APPEND_SYSTEM.md bin/ extensions/ git/ npm/ prompts/ skills/ tools/",
      ),
      variables: [...providerKeys(settings), ...variablesIn(home, "models.json")],
      credentials: cloudLogins(settings),
    };
  },
  options: { provider, trustProject, allMessages },

  check({ options, model }) {
    if (options?.provider && !model) {
      throw new DelegateError("Pi takes a provider only with --model");
    }
  },

  launch(settings, context) {
    const tools = toolsOf(settings, context);
    return {
      ...tools,
      args: [
        ...["--mode", "json", ...option("--provider", settings.options?.provider)],
        ...option("--model", settings.model),
        ...option("--thinking", settings.effort),
        ...option("--session", settings.session),
        ...option("--continue", settings.resumeLast),
        settings.options?.trustProject ? "--approve" : "--no-approve",
        ...tools.args,
        // A tool list leaves MCP tools on.
        ...option("--no-mcp", tools.enforcedBy !== null),
      ],
      stdin: plainPrompt(context.brief),
    };
  },

  reader: piReader,
};
