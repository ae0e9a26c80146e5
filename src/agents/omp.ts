import { listNames } from "../system/files.ts";
import { effortFlag, modelFlag, option, plainPrompt, readOnlyFlag, resumeFlags } from "./shared/common.ts";
import { piEvents, piFields } from "./pi/events.ts";
import { guardedTools, isGuarded } from "./pi/guard.ts";
import { providerFlag, providerOf, providerSummary } from "./shared/provider.ts";
import type { Agent, Launch, LaunchContext, Settings } from "./types.ts";

const READERS = ["read", "grep", "glob"];
const UNTRUSTED = ["--no-extensions", "--no-skills", "--no-rules", "--untrusted-project"];

function toolsOf(settings: Settings, context: LaunchContext): Launch {
  if (isGuarded(settings)) {
    const guarded = guardedTools("Oh My Pi", READERS, settings, context);
    // The default edit tool takes a patch, whose paths the guard could not see.
    const env = { PI_EDIT_VARIANT: "replace" };
    return { ...guarded, args: [...guarded.args, "--approval-mode", "write"], env };
  }
  if (settings.access !== "read") return { args: ["--yolo"], enforcedBy: null };
  // Without `--no-tools`, MCP and custom tools would be added to the list.
  const tools = [...READERS, ...settings.web ? ["web_search"] : []].join();
  return { args: ["--tools", tools, "--no-tools"], enforcedBy: "Oh My Pi's tool list" };
}

/** Whether Bun, on starting here, would run the project's preload scripts or take its variables. */
function configuresBun(directory: string): boolean {
  return listNames(directory).some((name) => /^(bunfig\.toml$|\.env)/i.test(name));
}

/** Oh My Pi, a fork of Pi. */
export const omp: Agent = {
  key: "omp",
  title: "Oh My Pi",
  binary: "omp",
  install: "bun install -g @oh-my-pi/pi-coding-agent",
  login: "omp login",
  homeVariable: "PI_CODING_AGENT_DIR",
  flags: {
    provider: providerFlag,
    model: modelFlag(),
    thinking: {
      ...effortFlag(["off", "auto", "minimal", "low", "medium", "high", "xhigh", "max"]),
      means: "effort",
    },
    ...resumeFlags,
    "read-only": readOnlyFlag,
    approve: {
      help: "Trust the project's settings, rules and extensions, which run with the user's rights.",
    },
  },
  support: { readOnly: "its tool list", sandbox: null, usage: "tokens and cost", ranVersion: "19.9.4" },
  probeFirst: true,
  startsOutside: ({ cwd, relayFlags }) => !relayFlags?.approve && configuresBun(cwd),

  launch(settings, context) {
    const tools = toolsOf(settings, context);
    return {
      ...tools,
      args: [
        ...["--mode", "json", ...tools.args, ...settings.relayFlags?.approve ? [] : UNTRUSTED],
        ...["--cwd", settings.cwd, ...option("--provider", providerOf(settings))],
        ...option("--model", settings.model),
        ...option("--thinking", settings.effort),
        ...option("--session", settings.session),
        ...option("--continue", settings.resumeLast),
      ],
      stdin: plainPrompt(context.brief),
    };
  },

  ...piEvents,

  relay: {
    timeout: "30m",
    summary: providerSummary,
    fields: (view) => ({ ...piFields("omp", view), yolo: view.settings.access !== "read" }),
  },
};
