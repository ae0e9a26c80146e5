import { type Context, homeDir } from "../../system/context.ts";
import { DelegateError } from "../../system/errors.ts";
import { join, resolve } from "../../system/path.ts";
import { tryListNames } from "../../system/readable.ts";
import type { RawEvent } from "../events.ts";
import { option } from "../shared/args.ts";
import { userSettings } from "../shared/cli_files.ts";
import { provider, trustProject } from "../shared/options.ts";
import { projectDirs } from "../shared/project_dirs.ts";
import { modelRule } from "../shared/value_rules.ts";
import { homePath, merged, ownFolder } from "../shared/footprint.ts";
import { cloudLogins, providerKeys } from "../shared/providers.ts";
import type { Agent, Launch, Settings } from "../types.ts";
import { clineReader } from "./events.ts";

const PROJECT_CODE = [".clinerules/hooks", ".cline/hooks", ".cline/plugins"];
const NOT_FOR_READING = [
  ...["run_commands", "editor", "apply_patch", "switch_to_act_mode", "ask_question"],
  ...["spawn_agent", "ux_verifier", "team_spawn_teammate", "team_run_task"],
];

function ownSettings({ cwd, env }: Context): RawEvent | undefined {
  const data = env.CLINE_DATA_DIR || join(env.CLINE_DIR || join(homeDir(env) ?? "/", ".cline"), "data");
  return userSettings(
    resolve(cwd, env.CLINE_GLOBAL_SETTINGS_PATH || join(data, "settings", "global-settings.json")),
  );
}

/** With approval off Cline refuses even to read a file, so a reading worker loses the other tools instead. */
function readingSetup(settings: Settings, dir: string): Required<Pick<Launch, "env" | "files">> {
  const own = ownSettings(settings);
  const disabledTools = [own?.disabledTools ?? [], NOT_FOR_READING, settings.web ? [] : "fetch_web_content"]
    .flat();
  const [path, mcp] = [join(dir, "cline-settings.json"), join(dir, "cline-mcp.json")];
  return {
    env: { CLINE_GLOBAL_SETTINGS_PATH: path, CLINE_MCP_SETTINGS_PATH: mcp },
    files: { [path]: JSON.stringify({ ...own, disabledTools }), [mcp]: '{"mcpServers":{}}' },
  };
}

/** The Cline CLI. A headless run names no session, so none can be resumed. */
export const cline: Agent = {
  key: "cline",
  title: "Cline",
  binary: "cline",
  install: "npm install -g cline",
  login: "cline auth",
  homeVariable: "CLINE_DIR",
  testedVersion: "3.0.76",
  capabilities: {
    model: modelRule(),
    effort: { allowed: ["none", "low", "medium", "high", "xhigh"] },
    readOnly: "disabled tools",
    sandbox: null,
    usage: "tokens and cost",
    // Its editor writes anywhere, so taking the shell away would confine nothing.
    alwaysHasShell: true,
  },

  footprint(settings) {
    const home = homePath(settings, ".cline", "CLINE_DIR");
    const data = homePath(settings, join(home, "data"), "CLINE_DATA_DIR");
    return {
      ...merged(
        ownFolder(home, "agents/ cron/ hooks/ plugins/ rules/ skills/"),
        ownFolder(data, "workflows/"),
        // Its login is refreshed in `providers.json`, beside these.
        ownFolder(join(data, "settings"), "global-settings.json cline_mcp_settings.json"),
      ),
      variables: ["CLINE_API_KEY", ...providerKeys(settings)],
      credentials: cloudLogins(settings),
    };
  },
  options: { provider, trustProject, autoApprove: { type: "text", allowed: ["true", "false"] } },

  check(settings) {
    const { access, options = {} } = settings;
    if (access === "read" && options.autoApprove === "true") {
      throw new DelegateError("--plan conflicts with --auto-approve true: pass only one");
    }
    if (access === "read") ownSettings(settings);
    if (access === "full" || options.trustProject) return;
    const code = projectDirs(settings).flatMap((dir) => PROJECT_CODE.map((path) => join(dir, path)))
      .find((path) => tryListNames(path).length);
    if (!code) return;
    throw new DelegateError(
      `Cline would run the code in ${code}: review it, then pass --full-access, or cline-delegate's --approve`,
    );
  },

  launch(settings, { brief, privateDir }) {
    const reading = settings.access === "read" ? readingSetup(settings, privateDir) : undefined;
    return {
      args: [
        ...[
          "--json",
          "-v",
          "--auto-approve",
          String(Boolean(reading) || settings.options?.autoApprove !== "false"),
        ],
        // With no mode named it runs one that asks the model again and again until it calls a closing tool.
        reading ? "--plan" : "--act",
        ...option("--provider", settings.options?.provider),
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

  reader: clineReader,
};
