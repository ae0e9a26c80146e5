import { resolve } from "../system/path.ts";
import type { Reader } from "./events.ts";
import { classify, failure, type FailureKind } from "./failures.ts";
import { option, plainPrompt, repeated } from "./shared/args.ts";
import { failed, paragraphs, toolEnd, toolStart } from "./shared/make_event.ts";
import { addDirs, allMessages, listOption } from "./shared/options.ts";
import { modelRule, SESSION_RULE } from "./shared/value_rules.ts";
import { firstNumber, firstText, objectsIn } from "./shared/values.ts";
import { homePath, ownFolder, variablesIn } from "./shared/footprint.ts";
import type { Agent, Settings } from "./types.ts";

const NOT_FOR_READING = "Bash,Write,Edit,Agent,AgentSwarm,Skill,CronCreate,CronDelete,CreateGoal,mcp__*";

// The stream has no event for a failure.
const ERRORS: [FailureKind, RegExp][] = [
  ["auth", /^provider\.auth_error(?!.*usage limit)|^No model configured/],
  ["model_not_found", /^Model ".*" is not configured/],
];

function reader(settings: Settings): Reader {
  const paragraph = paragraphs(settings);
  return {
    namesOf: ({ role, type }) => [role === "tool" ? "tool_call_id" : role, type],
    always: {
      assistant: ({ content, tool_calls }) => [
        paragraph(firstText(content) ?? ""),
        ...objectsIn(tool_calls).map((call) => toolStart(call.id, call.function?.name)),
      ],
      "session.resume_hint": (
        { session_id },
      ) => [{ type: "session", id: firstText(session_id) }, { type: "finished" }],
      "turn.step.retrying"({ error_name, error_message, status_code }) {
        const said = `${firstText(error_name) ?? "error"}: ${firstText(error_message) ?? ""}`;
        return [{ type: "retry", cause: classify(said, firstNumber(status_code)) }];
      },
    },
    progress: { tool_call_id: ({ tool_call_id }) => [toolEnd(tool_call_id)] },
    end({ succeeded, stderr }) {
      const said = /^error: failed to run prompt: (.*)/m.exec(stderr)?.[1];
      if (succeeded || !said) return [];
      return failed(failure(ERRORS.find(([, words]) => words.test(said))?.[0] ?? classify(said).kind, said));
    },
  };
}

/** Moonshot's Kimi Code. */
export const kimi: Agent = {
  key: "kimi",
  title: "Kimi Code",
  binary: "kimi",
  install: "npm install -g @moonshot-ai/kimi-code",
  login: "kimi login",
  homeVariable: "KIMI_CODE_HOME",
  testedVersion: "2.12.0",
  capabilities: {
    model: modelRule(),
    session: SESSION_RULE,
    readOnly: "disabled tools",
    sandbox: null,
    usage: null,
    // Its file tools write anywhere, so taking the shell away would confine nothing.
    alwaysHasShell: true,
  },

  footprint(settings) {
    const home = homePath(settings, ".kimi-code", "KIMI_CODE_HOME");
    return {
      ...ownFolder(home, "config.toml mcp.json AGENTS.md bin/ plugins/ skills/"),
      variables: ["KIMI_API_KEY", "KIMI_MODEL_API_KEY", ...variablesIn(home, "config.toml")],
    };
  },
  options: { addDirs, allMessages },

  launch(settings, { brief }) {
    const { cwd, access, model, session, resumeLast, web } = settings;
    const disabled = `${NOT_FOR_READING}${web ? "" : ",FetchURL,WebSearch"}`;
    return {
      args: [
        ...["--output-format", "stream-json", ...option("-m", model)],
        ...option("--session", session),
        ...option("--continue", resumeLast),
        ...repeated("--add-dir", listOption(settings, "addDirs").map((path) => resolve(cwd, path))),
        ...["--prompt", "--stdin"],
      ],
      stdin: plainPrompt(brief),
      env: access === "read" ? { KIMI_CODE_TOOLS_DISABLED: disabled } : undefined,
      enforcedBy: access === "read" ? "Kimi's disabled tools" : null,
    };
  },

  reader,
};
