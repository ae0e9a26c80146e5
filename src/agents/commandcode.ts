import { UserError } from "../system/errors.ts";
import { isWindows } from "../system/path.ts";
import { variable } from "./shared/account.ts";
import { checkCleanEnv, cleanEnvFields, cleanEnvFlags, inheritedNames } from "../doors/relay/clean_env.ts";
import {
  commonFields,
  effortFlag,
  firstText,
  maxTurnsFlag,
  modelFlag,
  noteTool,
  objectsIn,
  option,
  plainPrompt,
  readOnlyFlag,
  resumeFlags,
  usageOf,
} from "./shared/common.ts";
import { classify, failure } from "./failures.ts";
import { refuseProjectCommands } from "./shared/project_commands.ts";
import type { Agent, Transcript, WorkerEvent } from "./types.ts";

function readResult(result: WorkerEvent, transcript: Transcript): void {
  const { subtype, usage, error } = result;
  Object.assign(transcript.native, { result, usage });
  transcript.finished = true;
  transcript.message = firstText(result.finalText, transcript.message)?.trim();
  transcript.usage = usageOf({
    input: usage?.inputTokens,
    cached: usage?.cacheReadTokens,
    output: usage?.outputTokens,
  });
  if (subtype === "max_turns") transcript.failure = failure("max_turns", "Command Code ran out of turns");
  else if (subtype !== "success") {
    transcript.failure = classify(firstText(error) ?? `Command Code ended with ${firstText(subtype)}`);
  }
}

/** Command Code. Headless, it either withholds every writing tool and the shell, or allows them all. */
export const commandcode: Agent = {
  key: "commandcode",
  title: "Command Code",
  // On Windows `cmd` is the system's shell, which would run the brief.
  binary: isWindows ? "command-code" : "cmd",
  chosenBinary: () => Deno.env.get("COMMANDCODE_BIN"),
  install: "npm install -g command-code",
  login: "command-code login",
  account: () => ({ credentials: [variable("COMMAND_CODE_API_KEY")] }),
  flags: {
    model: modelFlag(),
    effort: effortFlag(),
    "max-turns": maxTurnsFlag,
    session: resumeFlags.session,
    "continue-last": { ...resumeFlags["resume-last"], means: "resume-last" },
    "read-only": readOnlyFlag,
    "tools-all": { help: "Add the tools that a headless run withholds. Not in a read-only run." },
    ...cleanEnvFlags,
  },
  support: {
    readOnly: "its headless write gate and plan mode",
    sandbox: null,
    usage: "tokens",
    ranVersion: "1.64.0",
  },
  alwaysHasShell: true,
  probeFirst: true,

  check(settings) {
    checkCleanEnv(settings);
    // Its own `--continue` starts afresh where it finds no session, and does not say so.
    if (settings.resumeLast) {
      throw new UserError("no Command Code session is on record for this directory: name one with --session");
    }
    if (settings.access === "read") refuseProjectCommands("Command Code", settings.cwd, [".mcp.json"]);
  },

  launch(settings, { brief }) {
    const reading = settings.access === "read";
    return {
      args: [
        ...["-p", "--output-format", "json", "--skip-onboarding", "--no-auto-update"],
        ...reading
          ? ["--permission-mode", "plan"]
          : ["-t", "--yolo", ...option("--tools-all", settings.relayFlags?.["tools-all"])],
        ...option("--resume", settings.session),
        ...option("-m", settings.model),
        ...option("--effort", settings.effort),
        ...option("--max-turns", settings.maxTurns),
        ...option("--add-dir", settings.scratchDir),
      ],
      stdin: plainPrompt(brief),
      inherit: inheritedNames(settings),
      enforcedBy: reading ? "Command Code's write gate" : null,
    };
  },

  // It can exit before its last lines are written, so the session and the message are taken as they come.
  markers: {
    every: ['"run_start"', '"message_end"', '"subtype"', '"tool_denied"'],
    activity: ['"tool_running"'],
  },

  read(line, transcript) {
    const { type, sessionId, content, toolName } = line.event ?? line;
    transcript.sessionId = firstText(sessionId, transcript.sessionId);
    if (line.type === "result") readResult(line, transcript);
    if (type === "tool_running") noteTool(transcript, toolName);
    if (type === "tool_denied") transcript.deniedTools.push(firstText(toolName) ?? "a tool");
    if (type !== "message_end") return;
    const texts = objectsIn(content).flatMap((block) => block.type === "text" && firstText(block.text) || []);
    transcript.message = firstText(texts.join("\n").trim(), transcript.message);
  },

  relay: {
    fields(view) {
      const { settings, flags, transcript: { native: { result } } } = view;
      const reading = settings.access === "read";
      return {
        ...commonFields("commandcode", "commandCodeVersion", view),
        ...cleanEnvFields(settings),
        autonomy: reading ? "plan (write/edit/shell withheld)" : "--yolo (all permissions bypassed)",
        toolsAll: !reading && Boolean(flags["tools-all"]),
        effort: settings.effort ?? null,
        maxTurns: settings.maxTurns ?? null,
        session: flags.session ?? null,
        continueLast: Boolean(flags["continue-last"]),
        resultLine: result ? "complete" : "absent",
        resultSubtype: result?.subtype ?? null,
        stopReason: result?.stopReason ?? null,
        durationMs: result?.durationMs ?? null,
        readOnlyViolation: null,
      };
    },
  },
};
