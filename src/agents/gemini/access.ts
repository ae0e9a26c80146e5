// Gemini CLI's sandbox needs a container, so outside ours a policy holds it to a level and it gets no shell.
import type { Env } from "../../system/context.ts";
import { isInside, join, resolve } from "../../system/path.ts";
import { tryReadText, tryStat } from "../../system/readable.ts";
import { addedDirs, repeated } from "../shared/args.ts";
import { userSettings } from "../shared/cli_files.ts";
import { fileToolsOnly } from "../shared/file_tools.ts";
import { projectDirs } from "../shared/project_dirs.ts";
import type { Launch, Settings } from "../types.ts";
import { geminiHome, LOGIN, savedLogin } from "./login.ts";

const EDITS = ["write_file", "replace"];
/** What it loads from a trusted project's `.gemini` that can run a program or widen access. */
const PROJECT_CONFIG = ["settings.json", ".env", "policies", "agents"];

function rule(fields: Record<string, unknown>): string {
  return `[[rule]]\n${
    Object.entries(fields).map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`).join("")
  }`;
}

/** A policy above the user's own. Leaving plan mode would approve every tool, so it cannot be entered. */
function policy({ access, web, isEnclosed }: Settings, reportDir?: string): string {
  const denied = [
    ...isEnclosed ? [] : ["run_shell_command"],
    ...["enter_plan_mode", "exit_plan_mode", "web_fetch"],
    ...web ? [] : ["google_web_search"],
    ...access === "read" ? EDITS : [],
  ];
  const rules = [rule({ toolName: denied, decision: "deny", priority: 900 })];
  if (reportDir) {
    const dir = JSON.stringify(reportDir).slice(1, -1).replace(/[^\w/\x80-\uffff]/g, "\\$&");
    const inside = `\\x00"file_path":"${dir}/`;
    rules.push(
      rule({ toolName: EDITS, argsPattern: inside, decision: "deny", priority: 900 }),
      rule({
        toolName: EDITS,
        argsPattern: `${inside}(output\\.md|done)"`,
        decision: "allow",
        priority: 950,
      }),
    );
  }
  return rules.join("");
}

/** Blanks for the variables that a project's `.env` would add, since it replaces none that is set. */
function withoutDotenv(dirs: string[], env: Env): Record<string, string> {
  const text = dirs.map((dir) => tryReadText(join(dir, ".env"))).find((text) => text !== undefined) ?? "";
  const names = Array.from(
    text.matchAll(/^[^\S\n\r\u2028\u2029]*(?:export\s+)?([A-Za-z_]\w*)\s*[=:]/gm),
    ([, name]) => name,
  );
  return Object.fromEntries(
    names.filter((name) => !LOGIN.test(name) && env[name] === undefined).map((name) => [name, ""]),
  );
}

/** The part of a launch that sets the level. The policy goes in `dir`; `reportDir` takes a pane's report. */
export function modeOf(settings: Settings, dir: string, reportDir?: string): Launch {
  const { access, isEnclosed } = settings;
  const included = repeated("--include-directories", addedDirs(settings));
  if (access === "full") {
    return { args: ["--approval-mode", "yolo", "--skip-trust", ...included], enforcedBy: null };
  }
  const dirs = projectDirs(settings);
  // It runs only in a trusted folder. One with config of its own is for the user to trust.
  const hasConfig = dirs.some((dir) => PROJECT_CONFIG.some((name) => tryStat(join(dir, ".gemini", name))));
  const path = join(dir, "gemini-policy.toml");
  return {
    args: [
      ...[
        "--approval-mode",
        isEnclosed ? "yolo" : access === "read" ? "default" : "auto_edit",
        "--admin-policy",
        path,
      ],
      ...["--allowed-mcp-server-names", "none", ...hasConfig ? [] : ["--skip-trust"], ...included],
    ],
    env: {
      ...(!hasConfig && withoutDotenv(dirs, settings.env)),
      // Its own sandbox would need Docker's socket.
      ...(isEnclosed && { ...savedLogin(settings), GEMINI_SANDBOX: "false" }),
    },
    files: { [path]: policy(settings, reportDir) },
    ...access === "read"
      ? { enforcedBy: "Gemini CLI's deny rules" }
      : isEnclosed
      ? { enforcedBy: null }
      : fileToolsOnly("Gemini CLI", settings.shellFix),
  };
}

/** Spares the interface's question whether to trust the directories that we add. The user's list is not changed. */
export function trustingAdded(
  { cwd, env, allowWrite = [], scratchDir }: Settings,
): Pick<Launch, "env" | "files"> {
  const own = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH ||
    join(geminiHome({ cwd, env }), "trustedFolders.json");
  const added = [...allowWrite, scratchDir!].filter((dir) => !isInside(dir, cwd)).map((
    dir,
  ) => [dir, "TRUST_FOLDER"]);
  const path = join(scratchDir!, "gemini-trust.json");
  return {
    env: { GEMINI_CLI_TRUSTED_FOLDERS_PATH: path },
    files: { [path]: JSON.stringify({ ...userSettings(resolve(cwd, own)), ...Object.fromEntries(added) }) },
  };
}
