import { DelegateError } from "../system/errors.ts";
import { isWindows } from "../system/path.ts";
import type { RawEvent, Reader } from "./events.ts";
import { classify, type Failure, failure } from "./failures.ts";
import { variable } from "./shared/account.ts";
import { option, plainPrompt } from "./shared/args.ts";
import { denied, details, failed, message, toolCall, usageOf } from "./shared/make_event.ts";
import { namedProgram } from "./shared/named_program.ts";
import { refuseProjectCommands } from "./shared/project_commands.ts";
import { EFFORT_RULE, modelRule, SESSION_RULE } from "./shared/value_rules.ts";
import { firstText, objectsIn } from "./shared/values.ts";
import { homePath, ownFolder, variablesIn } from "./shared/footprint.ts";
import type { Agent } from "./types.ts";

function failureOf({ subtype, error }: RawEvent): Failure | undefined {
  if (subtype === "success") return undefined;
  return subtype === "max_turns"
    ? failure("max_turns", "Command Code ran out of turns")
    : classify(firstText(error) ?? `Command Code ended with ${firstText(subtype)}`);
}

/** It can exit before its last lines are written, so the session and the message are taken as they come. */
function reader(): Reader {
  const eventIn = (line: RawEvent): RawEvent => line.event ?? line;
  return {
    // Every tool's output has the key `result`, so the result goes by a key that only it has.
    namesOf: (line) => [line.type === "result" ? "subtype" : eventIn(line).type],
    sessionFields: ["event.sessionId", "sessionId"],
    always: {
      run_start: () => [],
      tool_denied: (line) => [denied(eventIn(line).toolName)],
      message_end(line) {
        const text = objectsIn(eventIn(line).content)
          .flatMap((block) => block.type === "text" && firstText(block.text) || []).join("\n").trim();
        return text ? [message(text)] : [];
      },
      subtype(result) {
        const { subtype, stopReason, durationMs, usage } = result;
        const text = firstText(result.finalText);
        const figures = {
          input: usage?.inputTokens,
          cached: usage?.cacheReadTokens,
          output: usage?.outputTokens,
        };
        return [
          details({ result: { subtype, stopReason, durationMs }, usage }),
          ...text ? [message(text.trim())] : [],
          { type: "usage", usage: usageOf(figures) },
          ...failed(failureOf(result)),
          { type: "finished" },
        ];
      },
    },
    progress: { tool_running: (line) => toolCall(eventIn(line).toolName) },
  };
}

/** Command Code. Headless, it either withholds every writing tool and the shell, or allows them all. */
export const commandcode: Agent = {
  key: "commandcode",
  title: "Command Code",
  // On Windows `cmd` is the system's shell, which would run the brief.
  binary: isWindows ? "command-code" : "cmd",
  install: "npm install -g command-code",
  login: "command-code login",
  testedVersion: "1.64.0",
  capabilities: {
    model: modelRule(),
    effort: EFFORT_RULE,
    session: SESSION_RULE,
    maxTurns: true,
    readOnly: "its headless write gate and plan mode",
    sandbox: null,
    usage: "tokens",
    alwaysHasShell: true,
  },

  footprint(settings) {
    const home = homePath(settings, ".commandcode");
    return {
      ...ownFolder(
        home,
        "settings.json providers.json mcp.json AGENTS.md agents/ commands/ cron/ mods/ skills/",
      ),
      variables: ["COMMAND_CODE_API_KEY", ...variablesIn(home, "providers.json")],
    };
  },
  options: {
    /** Add the tools that a headless run withholds. */
    allTools: { type: "boolean", isGrant: true },
  },
  account: ({ env }) => ({ credentials: [variable("COMMAND_CODE_API_KEY", env)] }),

  locate(found, settings) {
    const named = settings.env.COMMANDCODE_BIN;
    const path = named ? namedProgram(named, settings) : found;
    return path ? { path } : undefined;
  },

  check(settings) {
    // Its own `--continue` starts afresh where it finds no session, and does not say so.
    if (settings.resumeLast) {
      throw new DelegateError(
        "no Command Code session is on record for this directory: name one with --session",
      );
    }
    if (settings.access === "read") refuseProjectCommands("Command Code", settings, [".mcp.json"]);
  },

  launch(settings, { brief }) {
    const reading = settings.access === "read";
    return {
      args: [
        ...["-p", "--output-format", "json", "--skip-onboarding", "--no-auto-update"],
        ...reading
          ? ["--permission-mode", "plan"]
          : ["-t", "--yolo", ...option("--tools-all", settings.options?.allTools)],
        ...option("--resume", settings.session),
        ...option("-m", settings.model),
        ...option("--effort", settings.effort),
        ...option("--max-turns", settings.maxTurns),
        ...option("--add-dir", settings.scratchDir),
      ],
      stdin: plainPrompt(brief),
      enforcedBy: reading ? "Command Code's write gate" : null,
    };
  },

  reader,
};
