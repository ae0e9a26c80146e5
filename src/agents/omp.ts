import { bestEffort } from "../system/errors.ts";
import { listNames } from "../system/files.ts";
import { piReader } from "./pi/events.ts";
import { guardedTools } from "./pi/guard.ts";
import { option, plainPrompt } from "./shared/args.ts";
import { hasFileToolsOnly } from "./shared/file_tools.ts";
import { allMessages, provider, trustProject } from "./shared/options.ts";
import { modelRule, SESSION_RULE } from "./shared/value_rules.ts";
import { homePath, merged, ownFolder, variablesIn } from "./shared/footprint.ts";
import { cloudLogins, providerKeys } from "./shared/providers.ts";
import { join } from "../system/path.ts";
import type { Agent, Launch, LaunchContext, Settings } from "./types.ts";

const READERS = ["read", "grep", "glob"];
const UNTRUSTED = ["--no-extensions", "--no-skills", "--no-rules", "--untrusted-project"];

function toolsOf(settings: Settings, context: LaunchContext): Launch {
  if (hasFileToolsOnly(settings)) {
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
  // It opens them by name, which it can do in a directory that cannot be listed.
  return bestEffort(() => listNames(directory))?.some((name) => /^(bunfig\.toml$|\.env)/i.test(name)) ?? true;
}

/** Oh My Pi, a fork of Pi. */
export const omp: Agent = {
  key: "omp",
  title: "Oh My Pi",
  binary: "omp",
  install: "bun install -g @oh-my-pi/pi-coding-agent",
  login: "omp login",
  homeVariable: "PI_CODING_AGENT_DIR",
  testedVersion: "19.9.4",
  capabilities: {
    model: modelRule(),
    effort: { allowed: ["off", "auto", "minimal", "low", "medium", "high", "xhigh", "max"] },
    session: SESSION_RULE,
    readOnly: "its tool list",
    sandbox: null,
    usage: "tokens and cost",
  },

  footprint(settings) {
    const root = homePath(settings, settings.env.PI_CONFIG_DIR || ".omp");
    const home = homePath(settings, join(root, "agent"), "PI_CODING_AGENT_DIR");
    return {
      ...merged(
        ownFolder(root, ".env plugins/"),
        ownFolder(
          home,
          ".env config.yml models.yml mcp.json AGENTS.md RULES.md SYSTEM.md agents/ commands/ extensions/ hooks/ rules/ skills/ tools/",
        ),
      ),
      variables: [...providerKeys(settings), ...variablesIn(home, "models.yml")],
      credentials: cloudLogins(settings),
    };
  },
  options: { provider, trustProject, allMessages },

  locate: (path, { cwd, options }) =>
    path ? { path, startsOutside: !options?.trustProject && configuresBun(cwd) } : undefined,

  launch(settings, context) {
    const tools = toolsOf(settings, context);
    return {
      ...tools,
      args: [
        ...["--mode", "json", ...tools.args, ...settings.options?.trustProject ? [] : UNTRUSTED],
        ...["--cwd", settings.cwd, ...option("--provider", settings.options?.provider)],
        ...option("--model", settings.model),
        ...option("--thinking", settings.effort),
        ...option("--session", settings.session),
        ...option("--continue", settings.resumeLast),
      ],
      stdin: plainPrompt(context.brief),
    };
  },

  reader: piReader,
};
