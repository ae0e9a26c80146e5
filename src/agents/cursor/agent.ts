import { homeDir } from "../../system/context.ts";
import { isWindows, join } from "../../system/path.ts";
import { findPrograms } from "../../system/programs.ts";
import { failure } from "../failures.ts";
import { askAtHome, variable } from "../shared/account.ts";
import { addDirArgs, option } from "../shared/args.ts";
import { fileToolsOnly, isConfined } from "../shared/file_tools.ts";
import { addDirs, planMode } from "../shared/options.ts";
import { modelRule, SESSION_RULE } from "../shared/value_rules.ts";
import { homePath, merged, ownFolder, xdgPath } from "../shared/footprint.ts";
import type { Agent, Launch, Settings } from "../types.ts";
import { ownConfig, userConfig } from "./config.ts";
import { cursorReader } from "./events.ts";

const CHAT_TRIES = 3;
const CHAT_MS = 45_000;

interface Mode extends Pick<Launch, "args" | "enforcedBy" | "warnings"> {
  /** Tools to deny. With a list, even an empty one, the user's own approvals are set aside too. */
  deny?: string[];
}

function modeOf(settings: Settings): Mode {
  const { access, options = {} } = settings;
  const sandbox = option("--sandbox", options.sandbox);
  if (access === "read") {
    const args = ["--mode", options.planMode ? "plan" : "ask", ...sandbox];
    return { args, deny: ["Shell(*)", "Write(**)"], enforcedBy: "Cursor's deny rules" };
  }
  // `--force` turns the sandbox off, whatever `--sandbox` says.
  if (!isConfined(settings)) {
    return { args: [...option("--force", !options.noForce), ...sandbox], enforcedBy: null };
  }
  return isWindows
    ? { args: [], deny: ["Shell(*)"], ...fileToolsOnly("Cursor", "run this under WSL") }
    : { args: ["--sandbox", "enabled"], deny: [], enforcedBy: "Cursor's sandbox" };
}

/** The Cursor CLI. */
export const cursor: Agent = {
  key: "cursor",
  title: "Cursor",
  binary: "cursor-agent",
  install: "curl https://cursor.com/install -fsS | bash",
  login: "cursor-agent login",
  testedVersion: null,
  capabilities: {
    model: modelRule("@[],="),
    session: SESSION_RULE,
    readOnly: "deny rules",
    sandbox: "its own",
    usage: "tokens",
    mayStartAfresh: true,
  },

  footprint: (settings) => ({
    // It rewrites `cli-config.json` itself, with its login's details.
    ...merged(
      ...[
        homePath(settings, ".cursor"),
        homePath(settings, xdgPath(settings, "CONFIG", "cursor"), "CURSOR_CONFIG_DIR"),
      ]
        .map((home) =>
          ownFolder(
            home,
            "hooks.json mcp.json sandbox.json commands/ extensions/ hooks/ plugins/ rules/ skills/",
          )
        ),
    ),
    variables: ["CURSOR_API_KEY", "CURSOR_AUTH_TOKEN"],
  }),
  options: {
    planMode,
    addDirs,
    /** Refuse an unconfined worker the commands that would need approval. */
    noForce: { type: "boolean" },
    sandbox: { type: "text", allowed: ["enabled", "disabled"], isGrant: true },
    /** Let a confined worker load the project's own config. */
    projectConfig: { type: "boolean", isGrant: true },
  },
  account: ({ env }) => ({ credentials: [variable("CURSOR_API_KEY", env)], otherwise: askAtHome("status") }),

  // It is also installed as `agent`. Other programs use that name too, so only its version can vouch for it.
  async locate(found, { env }, ask) {
    if (found) return { path: found };
    const installed = join(homeDir(env) ?? "/", ".local", "bin", "agent");
    for (const path of [...findPrograms("agent", env), ...findPrograms(installed, env)]) {
      if (/^\s*\d{4}\.\d\d\.\d\d-\w+/.test(await ask({ path }, ["--version"]) ?? "")) return { path };
    }
  },

  check(settings) {
    if (isConfined(settings)) userConfig(settings);
  },

  async prepare({ keepSession, session }, ask) {
    if (!keepSession || session) return {};
    for (let tries = 0; tries < CHAT_TRIES; tries++) {
      const id = (await ask(["create-chat"], CHAT_MS))?.trim().split("\n").at(-1)?.trim();
      if (id && /^\w[\w.:-]*$/.test(id)) return { newSession: id };
    }
    return failure(
      "session_not_found",
      "cursor-agent create-chat gave no chat id, so the run could not be resumed",
    );
  },

  launch(settings, { brief, privateDir }) {
    const { args, deny, ...guarantees } = modeOf(settings);
    return {
      args: [
        ...["--print", "--output-format", "stream-json", "--trust", ...args],
        ...option("--disable-project-configs", Boolean(deny) && !settings.options?.projectConfig),
        ...option("--model", settings.model),
        ...option("--resume", settings.session ?? settings.newSession),
        ...option("--continue", settings.resumeLast),
        ...addDirArgs(settings),
      ],
      stdin: brief,
      ...(deny && ownConfig(settings, join(privateDir, "cursor"), deny)),
      ...guarantees,
    };
  },

  reader: cursorReader,
};
