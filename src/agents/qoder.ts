import { variable } from "./shared/account.ts";
import { claudeEvents } from "./claude/events.ts";
import {
  addDirFlag,
  addDirOptions,
  commonFields,
  fileToolsOnly,
  maxTurnsFlag,
  modelFlag,
  option,
  plainPrompt,
  resumeFlags,
} from "./shared/common.ts";
import { failure } from "./failures.ts";
import type { Access, Agent, Settings } from "./types.ts";

const LEVELS: Record<string, Access> = {
  default: "write",
  accept_edits: "write",
  auto: "write",
  bypass_permissions: "full",
  dont_ask: "write",
  plan: "read",
};

function modeOf({ access, relayFlags }: Settings): string {
  const modes = relayFlags ? { read: "plan", write: "auto" } : { read: "dont_ask", write: "accept_edits" };
  return relayFlags?.["permission-mode"] as string ??
    (access === "full" ? "bypass_permissions" : modes[access]);
}

/** The only tools that the worker gets; undefined for all. */
function toolsOf({ access, relayFlags }: Settings): string[] | undefined {
  const reading = ["Read", "Grep", "Glob"];
  if (access === "read") return reading;
  return access === "write" && !relayFlags ? [...reading, "Edit", "Write"] : undefined;
}

/** The Qoder CLI. Its events are Claude Code's. */
export const qoder: Agent = {
  key: "qoder",
  title: "Qoder",
  binary: "qodercli",
  install: "npm install -g @qoder-ai/qodercli",
  login: "qodercli login",
  homeVariable: "QODER_CONFIG_DIR",
  account: () => ({ credentials: [variable("QODER_PERSONAL_ACCESS_TOKEN")] }),
  flags: {
    model: modelFlag(" ()"),
    "context-window": {
      ...maxTurnsFlag,
      help: "The context size in tokens, where the model offers a choice.",
    },
    resume: { ...resumeFlags.session, means: "session" },
    "resume-last": resumeFlags["resume-last"],
    "permission-mode": {
      value: "MODE",
      allowed: Object.keys(LEVELS),
      access: LEVELS,
      help: "auto (default), plan (read only), default, accept_edits, dont_ask or bypass_permissions.",
    },
    "add-dir": addDirFlag,
  },
  support: { readOnly: "reading tools only", sandbox: null, usage: "tokens", ranVersion: null },
  probeFirst: true,

  launch(settings, { brief }) {
    const { access, relayFlags } = settings;
    const tools = toolsOf(settings);
    return {
      args: [
        ...tools ? ["--tools", ...tools, "--strict-mcp-config"] : [],
        ...["-p", "--output-format", "stream-json", "--permission-mode", modeOf(settings)],
        // A project's settings hold hooks and approvals.
        ...option("--setting-sources", access !== "full" && "user"),
        ...option("--model", settings.model),
        ...option("--context-window", relayFlags?.["context-window"]),
        ...option("--resume", settings.session),
        ...option("-c", settings.resumeLast),
        ...addDirOptions(settings),
        ...option("--add-dir", settings.scratchDir),
      ],
      stdin: plainPrompt(brief),
      ...tools && access === "write"
        ? fileToolsOnly("Qoder")
        : { enforcedBy: tools ? "Qoder with reading tools only" : null },
    };
  },

  ...claudeEvents,

  read(event, transcript, settings) {
    claudeEvents.read(event, transcript, settings);
    // In a folder that the user has not trusted it drops the mode, and would deny every edit.
    const dropped = event.permissionMode === "default" &&
      !["default", "dont_ask", "plan"].includes(modeOf(settings));
    if (event.subtype === "init" && dropped) {
      transcript.failure = failure(
        "worker_error",
        `Qoder refused the mode ${modeOf(settings)}: open qodercli here, and trust the folder`,
      );
      transcript.hopeless = true;
    }
    if (event.type !== "result") return;
    const { usage, errors, permission_denials: denials } = event;
    Object.assign(transcript.native, { usage, errors, denials });
    // It bills in credits, so a cost in dollars says nothing.
    transcript.usage!.costUsd = null;
  },

  relay: {
    timeout: "30m",
    fields(view) {
      const { settings, flags, transcript: { model, native } } = view;
      return {
        ...commonFields("qoder", "qoderVersion", view),
        contextWindow: flags["context-window"] ?? null,
        permissionMode: modeOf(settings),
        actualModel: model ?? null,
        actualPermissionMode: native.permissionMode ?? null,
        resultSubtype: native.result?.subtype ?? null,
        qoderErrors: native.errors ?? [],
        permissionDenials: native.denials ?? [],
      };
    },
  },
};
