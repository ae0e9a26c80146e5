import { UserError } from "../../system/errors.ts";
import { effortFlag, modelFlag, option, plainPrompt, readOnlyFlag, resumeFlags } from "../shared/common.ts";
import { piEvents, piFields } from "./events.ts";
import { guardedTools, isGuarded } from "./guard.ts";
import { providerFlag, providerOf, providerSummary } from "../shared/provider.ts";
import type { Agent, Launch, LaunchContext, Settings } from "../types.ts";

const READERS = ["read", "grep", "find", "ls"];

function toolsOf(settings: Settings, context: LaunchContext): Launch {
  if (isGuarded(settings)) return guardedTools("Pi", READERS, settings, context);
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
  flags: {
    provider: providerFlag,
    model: modelFlag(),
    thinking: { ...effortFlag(["off", "minimal", "low", "medium", "high", "xhigh", "max"]), means: "effort" },
    ...resumeFlags,
    "read-only": readOnlyFlag,
    approve: { help: "Trust the project's .pi settings and extensions, which run with the user's rights." },
  },
  support: { readOnly: "its tool list", sandbox: null, usage: "tokens and cost", ranVersion: "1.12.0" },
  probeFirst: true,

  check(settings) {
    if (providerOf(settings) && !settings.model) throw new UserError("Pi takes a provider only with --model");
  },

  launch(settings, context) {
    const tools = toolsOf(settings, context);
    return {
      ...tools,
      args: [
        ...["--mode", "json", ...option("--provider", providerOf(settings))],
        ...option("--model", settings.model),
        ...option("--thinking", settings.effort),
        ...option("--session", settings.session),
        ...option("--continue", settings.resumeLast),
        settings.relayFlags?.approve ? "--approve" : "--no-approve",
        ...tools.args,
        // A tool list leaves MCP tools on.
        ...option("--no-mcp", tools.enforcedBy !== null),
      ],
      stdin: plainPrompt(context.brief),
    };
  },

  ...piEvents,

  relay: {
    timeout: "30m",
    summary: providerSummary,
    fields: (view) => piFields("pi", view),
  },
};
