import { resolve } from "../system/path.ts";
import {
  commonFields,
  firstNumber,
  firstText,
  modelFlag,
  noteMessage,
  objectsIn,
  openTool,
  option,
  plainPrompt,
  readOnlyFlag,
  resumeFlags,
} from "./shared/common.ts";
import { classify, failure, type FailureKind } from "./failures.ts";
import type { Agent } from "./types.ts";

const NOT_FOR_READING = "Bash,Write,Edit,Agent,AgentSwarm,Skill,CronCreate,CronDelete,CreateGoal,mcp__*";

// The stream has no event for a failure.
const ERRORS: [FailureKind, RegExp][] = [
  ["auth", /^provider\.auth_error(?!.*usage limit)|^No model configured/],
  ["model_not_found", /^Model ".*" is not configured/],
];

/** Moonshot's Kimi Code. */
export const kimi: Agent = {
  key: "kimi",
  title: "Kimi Code",
  binary: "kimi",
  install: "npm install -g @moonshot-ai/kimi-code",
  login: "kimi login",
  homeVariable: "KIMI_CODE_HOME",
  flags: {
    model: modelFlag(),
    ...resumeFlags,
    "read-only": readOnlyFlag,
    "add-dir": {
      value: "DIR",
      repeatable: true,
      help: "Another workspace directory, from --cd. Repeatable.",
    },
  },
  support: { readOnly: "disabled tools", sandbox: null, usage: null, ranVersion: "2.12.0" },
  probeFirst: true,
  // Its file tools write anywhere, so taking the shell away would confine nothing.
  alwaysHasShell: true,

  launch({ cwd, access, model, session, resumeLast, relayFlags, web }, { brief }) {
    const dirs = relayFlags?.["add-dir"] as string[] ?? [];
    const disabled = `${NOT_FOR_READING}${web ? "" : ",FetchURL,WebSearch"}`;
    return {
      args: [
        ...["--output-format", "stream-json", ...option("-m", model)],
        ...option("--session", session),
        ...option("--continue", resumeLast),
        ...dirs.flatMap((path) => ["--add-dir", resolve(cwd, path)]),
        ...["--prompt", "--stdin"],
      ],
      stdin: plainPrompt(brief),
      env: access === "read" ? { KIMI_CODE_TOOLS_DISABLED: disabled } : undefined,
      enforcedBy: access === "read" ? "Kimi's disabled tools" : null,
    };
  },

  markers: { every: ['"assistant"', '"meta"'], activity: ['"tool_call_id"'] },

  read(event, transcript, settings) {
    if (event.role === "assistant") {
      transcript.retries = 0;
      noteMessage(transcript, firstText(event.content) ?? "", settings);
      for (const call of objectsIn(event.tool_calls)) openTool(transcript, call.id, call.function?.name);
    } else if (event.role === "tool") transcript.openCalls.delete(event.tool_call_id);
    else if (event.type === "session.resume_hint") {
      transcript.sessionId = firstText(event.session_id);
      transcript.finished = true;
    } else if (event.type === "turn.step.retrying") {
      transcript.retries++;
      transcript.retryCause = classify(
        `${firstText(event.error_name) ?? "error"}: ${firstText(event.error_message) ?? ""}`,
        firstNumber(event.status_code),
      );
    }
  },

  conclude(transcript, { succeeded, stderr }) {
    const said = /^error: failed to run prompt: (.*)/m.exec(stderr)?.[1];
    if (succeeded || !said) return;
    const kind = ERRORS.find(([, words]) => words.test(said))?.[0] ?? classify(said).kind;
    transcript.failure = failure(kind, said);
  },

  relay: { timeout: "30m", fields: (view) => commonFields("kimi", "kimiVersion", view) },
};
