import { formatDuration, parseDuration } from "../../system/duration.ts";
import { UserError } from "../../system/errors.ts";
import { readText } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { encode } from "../../system/text.ts";
import { agyEvents } from "./events.ts";
import {
  addDirFlag,
  addDirOptions,
  commonFields,
  effortFlag,
  fileToolsOnly,
  modelFlag,
  nameFlag,
  option,
  plainPrompt,
  readOnlyFlag,
  resumeFlags,
} from "../shared/common.ts";
import { refuseProjectCommands } from "../shared/project_commands.ts";
import type { Agent, Launch, Settings } from "../types.ts";

/** It drops the end of a much longer prompt without a word. */
const MAX_BRIEF_BYTES = 120 * 1024;
const PRINT_TIMEOUT = "30m";
const PROJECT_ID =
  /(?:created project "[^"\n]*" \(id=|project ID(?: updated dynamically to)?: )([0-9a-f-]+)/i;

function isConfined({ access, relayFlags }: Settings): boolean {
  return access === "read" || (access === "write" && !relayFlags);
}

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
    : { args: denying("accept-edits"), ...fileToolsOnly("Antigravity") };
}

/** Google's Antigravity CLI. */
export const agy: Agent = {
  key: "agy",
  title: "Antigravity",
  binary: "agy",
  install: "curl -fsSL https://antigravity.google/cli/install.sh | bash",
  login: "agy",
  flags: {
    model: modelFlag(" ()"),
    effort: effortFlag(["low", "medium", "high"]),
    conversation: { ...resumeFlags.session, means: "session" },
    "resume-last": resumeFlags["resume-last"],
    project: nameFlag("ID", "._:-", "Work in this Antigravity project."),
    "new-project": { help: "Work in a new project, as a new run does by default." },
    "read-only": readOnlyFlag,
    "dangerously-skip-permissions": {
      access: "full",
      help: "Approve every tool call. Only with the user's explicit consent.",
    },
    sandbox: { help: "Turn on its terminal sandbox." },
    "print-timeout": { value: "DUR", help: "Its own time limit. Default 30m; --timeout is then 1m more." },
    "add-dir": addDirFlag,
  },
  support: { readOnly: "plan mode and deny rules", sandbox: null, usage: "tokens", ranVersion: null },
  mayStartAfresh: true,
  probeFirst: false,

  check(settings) {
    const { relayFlags: flags = {}, session, resumeLast, brief = "" } = settings;
    if ([flags.project, flags["new-project"], session || resumeLast].filter(Boolean).length > 1) {
      throw new UserError("--project, --new-project and a resume are mutually exclusive: pass only one");
    }
    if (encode(brief).length > MAX_BRIEF_BYTES) {
      throw new UserError("Antigravity's brief has a limit of 120 KiB: name files instead of pasting them");
    }
    if (!isConfined(settings)) return;
    refuseProjectCommands("Antigravity", settings.cwd, [".agents/hooks.json", ".agents/mcp_config.json"]);
  },

  launch(settings, { brief, privateDir }) {
    const { cwd, session, resumeLast, relayFlags: flags, scratchDir } = settings;
    const { args, ...guarantees } = modeOf(settings);
    const note = isConfined(settings) ? "\nYou have no shell. Answer in the chat, not in a plan file.\n" : "";
    const project = flags?.project ? ["--project", String(flags.project)] : ["--new-project"];
    return {
      args: [
        ...["--input-format", "stream-json", "--output-format", "stream-json", ...args],
        ...session || resumeLast ? [] : [...project, "--add-dir", cwd],
        ...option("--conversation", session),
        ...option("--continue", resumeLast),
        ...addDirOptions(settings),
        ...option("--add-dir", scratchDir),
        ...option("--model", settings.model),
        ...option("--effort", settings.effort),
        ...option("--sandbox", flags?.sandbox),
        // Other doors keep the time themselves.
        ...option("--print-timeout", flags ? flags["print-timeout"] ?? PRINT_TIMEOUT : "600h"),
        ...["--log-file", join(privateDir, "agy.log")],
      ],
      // Its switch against slash commands would turn plan mode off too.
      stdin: `${JSON.stringify({ event: "user", message: { content: plainPrompt(brief) + note } })}\n`,
      env: { PWD: cwd },
      ...guarantees,
    };
  },

  ...agyEvents,

  conclude({ native }, { context }) {
    const path = join(context.privateDir, "agy.log");
    const log = readText(path);
    if (log !== undefined) Object.assign(native, { logPath: path, projectId: PROJECT_ID.exec(log)?.[1] });
  },

  relay: {
    sessionName: "conversation",
    timeout: (flags) =>
      formatDuration(
        parseDuration(String(flags["print-timeout"] ?? PRINT_TIMEOUT), "--print-timeout") + 60_000,
      ),
    fields: (view) => ({
      ...commonFields("agy", "agyVersion", view),
      effort: view.settings.effort ?? null,
      project: view.flags.project ?? null,
      sandbox: Boolean(view.flags.sandbox),
      dangerouslySkipPermissions: view.settings.access === "full",
      conversationId: view.transcript.sessionId ?? null,
      projectId: view.transcript.native.projectId ?? null,
      readOnlyViolation: null,
      logPath: view.transcript.native.logPath ?? null,
    }),
  },
};
