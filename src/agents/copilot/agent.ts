import { join } from "../../system/path.ts";
import { addedDirs, option, repeated } from "../shared/args.ts";
import { fileToolsOnly } from "../shared/file_tools.ts";
import { planMode } from "../shared/options.ts";
import { modelRule, nameRule } from "../shared/value_rules.ts";
import { copilotFootprint } from "./footprint.ts";
import type { Agent, Launch, Settings } from "../types.ts";
import { copilotReader, USAGE_FILE } from "./events.ts";

// Which of these a worker has depends on its model.
const READING = "view,grep,rg,glob";
const EDITING = "create,edit,apply_patch";
const SHELL = "bash,read_bash,write_bash,stop_bash,list_bash";

/** Inside our sandbox, which is the limit. GitHub's MCP server would act outside it, with the user's token. */
function enclosedArgs({ access, web, options = {} }: Settings): string[] {
  const args = ["--disable-builtin-mcps", "--no-auto-update", "--allow-all-paths", "--allow-all-urls"];
  if (access === "write") {
    return [...args, ...option("--allow-all-tools", options.allowAllTools || !options.failOnDenial)];
  }
  return [
    ...[...options.planMode ? ["--mode", "plan"] : [], ...args],
    ...[`--available-tools=${READING},${SHELL}${web ? ",web_search" : ""}`, "--allow-all-tools"],
  ];
}

function modeOf(settings: Settings): Launch {
  const { access, web, options = {} } = settings;
  if (access === "full") return { args: ["--allow-all"], enforcedBy: null };
  // The variable would also trust the project's hooks.
  const env = { COPILOT_ALLOW_ALL: undefined };
  if (settings.isEnclosed) return { args: enclosedArgs(settings), env, enforcedBy: null };
  const args = ["--deny-tool=shell", "--disable-builtin-mcps", "--disallow-temp-dir"];
  if (access === "write") {
    args.push(`--available-tools=${READING},${EDITING}`, "--allow-tool=write");
    // A hook or a setting written there would run with the caller's rights. In a worktree, `.git` is a file.
    args.push("--deny-tool=write(.git/**)", "--deny-tool=write(.git)");
    return { args, env, ...fileToolsOnly("Copilot", settings.shellFix) };
  }
  // Plan mode alone still runs commands.
  args.push(`--available-tools=${READING}${web ? ",web_search" : ""}`, "--deny-tool=write");
  return {
    args: [...options.planMode ? ["--mode", "plan"] : [], ...args],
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
  testedVersion: "1.0.102",
  capabilities: {
    model: modelRule(),
    effort: { allowed: ["low", "medium", "high", "xhigh", "max"] },
    session: nameRule("._:/-"),
    readOnly: "deny rules",
    sandbox: null,
    knownHosts: true,
    usage: "tokens",
    cumulative: ["inputTokens", "cachedInputTokens", "outputTokens"],
  },
  footprint: copilotFootprint,
  unpacksItself: true,
  options: {
    planMode,
    /** With `failOnDenial`, approve a writing worker's edits and commands all the same. */
    allowAllTools: { type: "boolean", isGrant: true },
    /** Leave approvals to the user's settings, and fail the run if a tool call is denied. */
    failOnDenial: { type: "boolean" },
  },

  launch(settings, { brief, privateDir }) {
    const { args, ...mode } = modeOf(settings);
    const { session } = settings;
    return {
      args: [
        ...["--output-format", "json", "--no-color", "--stream", "off", ...args],
        ...session ? [`--resume=${session}`] : option("--continue", settings.resumeLast),
        ...option("--model", settings.model),
        ...option("--effort", settings.effort),
        ...repeated("--add-dir", addedDirs(settings)),
        ...["--usage-output-file", join(privateDir, USAGE_FILE)],
      ],
      stdin: brief,
      ...mode,
    };
  },

  reader: copilotReader,
};
