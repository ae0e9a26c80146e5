import {
  allowFlags,
  commonFields,
  firstText,
  modelFlag,
  openTool,
  option,
  plainPrompt,
  readOnlyFlag,
  resumeFlags,
  usageOf,
} from "../shared/common.ts";
import { classify, failure, type FailureKind } from "../failures.ts";
import { modeOf, trustingAdded } from "./access.ts";
import type { Agent } from "../types.ts";

/** What it says on stderr when it does not start. */
const REFUSALS: [RegExp, FailureKind, string][] = [
  [
    /not running in a trusted directory/,
    "preflight",
    "the project's .gemini config can run programs: review it, then start `gemini` here and trust the folder",
  ],
  [/Error resuming session/, "session_not_found", "Gemini CLI has no such session in this directory"],
  [/Please set an Auth method|you must specify the GEMINI_API_KEY/, "auth", "Gemini CLI is not logged in"],
];

/** Google's Gemini CLI. */
export const gemini: Agent = {
  key: "gemini",
  title: "Gemini CLI",
  binary: "gemini",
  install: "npm install -g @google/gemini-cli",
  login: "gemini",
  homeVariable: "GEMINI_CLI_HOME",
  flags: {
    model: modelFlag(),
    ...resumeFlags,
    "read-only": readOnlyFlag,
    "full-access": {
      access: "full",
      help: "Add an unconfined shell. Only with the user's explicit consent.",
    },
    "allow-write": allowFlags["allow-write"],
  },
  support: { readOnly: "deny rules", sandbox: null, usage: "tokens", ranVersion: "0.72.0" },
  // The probe takes as long as a short run.
  probeFirst: false,

  launch(settings, { brief, privateDir }) {
    const { args, ...mode } = modeOf(settings, privateDir);
    return {
      args: [
        ...["--output-format", "stream-json", ...args],
        ...option("--model", settings.model),
        ...option("--resume", settings.resumeLast ? "latest" : settings.session),
      ],
      stdin: plainPrompt(brief),
      ...mode,
    };
  },

  interactive: {
    launch(settings) {
      const { args, ...mode } = modeOf(settings, settings.scratchDir!, settings.scratchDir);
      const { env, files } = trustingAdded(settings);
      return {
        ...mode,
        args: [...args, ...option("--model", settings.model)],
        env: { ...mode.env, ...env },
        files: { ...mode.files, ...files },
      };
    },
    ready: /Type your message/,
    failureIn(lines) {
      const last = lines.slice(lines.findLastIndex((line) => /^ ?[✕✦>] /.test(line))).join("\n");
      return /^✕ \[(API Error.*?)\]\s*$/ms.exec(last)?.[1].replace(/\s+/g, " ");
    },
  },

  markers: {
    every: ['"init"', '"assistant"', '"tool_use"', '"result"', '"error"'],
    activity: ['"tool_result"'],
  },

  read(event, transcript) {
    const { type, stats, error } = event;
    if (type === "tool_result") transcript.openCalls.delete(event.tool_id);
    if (type === "init") {
      transcript.sessionId = firstText(event.session_id);
      transcript.model = firstText(event.model);
    } else if (type === "message" && event.role === "assistant") {
      transcript.message = (transcript.message ?? "") + (firstText(event.content) ?? "");
    } else if (type === "tool_use") {
      openTool(transcript, event.tool_id, event.tool_name, event.parameters?.command);
      // What came before was a remark, not the report.
      transcript.message = "";
    } else if (type === "tool_result" && /policy_violation|tool_not_registered/.test(error?.type)) {
      transcript.deniedTools.push(firstText(event.tool_id)?.split("__")[0] ?? "a tool");
    } else if (type === "error" && event.severity === "error") {
      transcript.failure = classify(firstText(event.message) ?? "Gemini CLI reported an error");
    } else if (type === "result") {
      transcript.finished = true;
      transcript.native.usage = stats;
      transcript.usage = usageOf({
        input: stats?.input_tokens,
        cached: stats?.cached,
        output: stats?.output_tokens,
      });
      if (event.status === "success") return;
      transcript.failure ??= classify(firstText(error?.message) ?? "Gemini CLI reported an error");
    }
  },

  conclude(transcript, { succeeded, stderr }) {
    const refusal = !succeeded && !transcript.sessionId && REFUSALS.find(([words]) => words.test(stderr));
    if (refusal) transcript.failure = failure(refusal[1], refusal[2]);
  },

  relay: { timeout: "30m", fields: (view) => commonFields("gemini", "geminiVersion", view) },
};
