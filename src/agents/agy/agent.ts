import { DelegateError } from "../../system/errors.ts";
import { join } from "../../system/path.ts";
import { encode } from "../../system/text.ts";
import { addDirArgs, option, plainPrompt } from "../shared/args.ts";
import { fileToolsOnly, isConfined } from "../shared/file_tools.ts";
import { addDirs } from "../shared/options.ts";
import { refuseProjectCommands } from "../shared/project_commands.ts";
import { modelRule, nameRule, SESSION_RULE, TEXT_RULE } from "../shared/value_rules.ts";
import { homePath, keyringObstacle, merged, ownFolder } from "../shared/footprint.ts";
import type { Agent, Launch, Settings } from "../types.ts";
import { agyReader, LOG_FILE } from "./events.ts";

/** It drops the end of a much longer prompt without a word. */
const MAX_BRIEF_BYTES = 120 * 1024;

// Plan mode alone would run the commands that the user's settings allow. A denial outranks them.
function modeOf(settings: Settings): Pick<Launch, "args" | "enforcedBy" | "warnings"> {
  const denying = (mode: string, ...actions: string[]): string[] => [
    ...["--mode", mode, "--settings"],
    JSON.stringify({ permissions: { deny: ["command", "mcp", ...actions].map((name) => `${name}(*)`) } }),
  ];
  if (settings.access === "full") return { args: ["--dangerously-skip-permissions"], enforcedBy: null };
  if (!isConfined(settings)) return { args: ["--mode", "accept-edits"], enforcedBy: null };
  return settings.access === "read"
    ? { args: denying("plan", "write_file"), enforcedBy: "Antigravity's deny rules" }
    : { args: denying("accept-edits"), ...fileToolsOnly("Antigravity", settings.shellFix) };
}

/** Google's Antigravity CLI. */
export const agy: Agent = {
  key: "agy",
  title: "Antigravity",
  binary: "agy",
  install: "curl -fsSL https://antigravity.google/cli/install.sh | bash",
  login: "agy",
  testedVersion: null,
  capabilities: {
    model: modelRule(" ()"),
    effort: { allowed: ["low", "medium", "high"] },
    session: SESSION_RULE,
    readOnly: "plan mode and deny rules",
    sandbox: null,
    usage: "tokens",
    mayStartAfresh: true,
  },

  footprint: (settings) => ({
    ...merged(
      ownFolder(
        homePath(settings, ".gemini/antigravity-cli"),
        "settings.json hooks.json mcp_config.json plugins/ skills/",
      ),
      ownFolder(homePath(settings, ".gemini/config"), "hooks.json mcp_config.json plugins/ skills/"),
    ),
    credentials: [homePath(settings, ".gemini/GEMINI.md")],
    variables: ["GEMINI_API_KEY"],
    obstacle: keyringObstacle(settings, ["GEMINI_API_KEY"]),
  }),
  options: {
    addDirs,
    /** The Antigravity project for a new session, which otherwise gets a new one. */
    project: { type: "text", ...nameRule("._:-") },
    terminalSandbox: { type: "boolean" },
    /** Its own time limit. */
    printTimeout: { type: "text", ...TEXT_RULE },
  },

  check(settings) {
    if (encode(settings.brief ?? "").length > MAX_BRIEF_BYTES) {
      throw new DelegateError(
        "Antigravity's brief has a limit of 120 KiB: name files instead of pasting them",
      );
    }
    if (!isConfined(settings)) return;
    refuseProjectCommands("Antigravity", settings, [".agents/hooks.json", ".agents/mcp_config.json"]);
  },

  launch(settings, { brief, privateDir }) {
    const { cwd, session, resumeLast, options = {}, scratchDir } = settings;
    const { args, ...guarantees } = modeOf(settings);
    const note = isConfined(settings) ? "\nYou have no shell. Answer in the chat, not in a plan file.\n" : "";
    const project = options.project ? option("--project", options.project) : ["--new-project"];
    return {
      args: [
        ...["--input-format", "stream-json", "--output-format", "stream-json", ...args],
        ...session || resumeLast ? [] : [...project, "--add-dir", cwd],
        ...option("--conversation", session),
        ...option("--continue", resumeLast),
        ...addDirArgs(settings),
        ...option("--add-dir", scratchDir),
        ...option("--model", settings.model),
        ...option("--effort", settings.effort),
        ...option("--sandbox", options.terminalSandbox),
        // Its default would end a run that has no timeout.
        ...option("--print-timeout", options.printTimeout ?? "600h"),
        ...["--log-file", join(privateDir, LOG_FILE)],
      ],
      // Its switch against slash commands would turn plan mode off too.
      stdin: `${JSON.stringify({ event: "user", message: { content: plainPrompt(brief) + note } })}\n`,
      env: { PWD: cwd },
      ...guarantees,
    };
  },

  reader: agyReader,
};
