import { findProgram } from "../../system/files.ts";
import {
  effortFlag,
  firstNumber,
  firstText,
  maxTurnsFlag,
  modelFlag,
  nameFlag,
  openTool,
  option,
  plainPrompt,
  readOnlyFlag,
  resumeFlags,
  sum,
  usageOf,
} from "../shared/common.ts";
import { classify, failure } from "../failures.ts";
import { grokAccount } from "./account.ts";
import type { Access, Agent, Launch, Settings } from "../types.ts";

const AUTONOMY: Record<Access, string> = { read: "read-only", write: "workspace-write", full: "full-access" };
const FALLBACK_MODEL = "grok-build";

function deny(...tools: string[]): string[] {
  return tools.flatMap((tool) => ["--deny", tool]);
}

function hasSandbox({ relayFlags }: Settings): boolean {
  return Boolean(relayFlags) || Deno.build.os === "darwin" || Boolean(findProgram("bwrap"));
}

function modeOf(settings: Settings): Pick<Launch, "args" | "enforcedBy" | "warnings"> {
  const { access, shell, relayFlags, session, resumeLast, sandboxFault, allowWrite = [] } = settings;
  const canSandbox = !sandboxFault && hasSandbox(settings);
  if (access === "full") return { args: ["--always-approve", "--sandbox", "off"], enforcedBy: null };
  if (access === "read") {
    // The sandbox alone leaves /tmp writable, and a `--tools` list would drop X search.
    const mode = [
      // A session refuses any sandbox but its first. The deny rules hold under each.
      ...session || resumeLast ? [] : ["--sandbox", canSandbox ? "read-only" : "off"],
      ...["--permission-mode", relayFlags ? "plan" : "dontAsk"],
    ];
    return { args: [...mode, ...deny("Bash", "Edit", "Write", "MCPTool")], enforcedBy: "Grok's deny rules" };
  }
  if (canSandbox && shell !== false) {
    const warnings = allowWrite.map((path) =>
      `Grok's sandbox was not widened to ${path}: it has no flag for that.`
    );
    return {
      args: ["--always-approve", "--sandbox", "workspace"],
      enforcedBy: "Grok's workspace sandbox",
      warnings,
    };
  }
  return {
    args: [
      "--sandbox",
      "off",
      "--permission-mode",
      "dontAsk",
      "--allow",
      "Edit(./**)",
      ...deny("Bash", "MCPTool"),
    ],
    enforcedBy: "Grok with file tools only",
    warnings: shell === false
      ? []
      : [`The worker could run no command, having no sandbox: ${sandboxFault ?? "install bubblewrap"}.`],
  };
}

/** xAI's Grok Build. */
export const grok: Agent = {
  key: "grok",
  title: "Grok Build",
  binary: "grok",
  versionArgs: [["version"], ["--version"]],
  install: "npm install -g @xai-official/grok",
  login: "grok login",
  homeVariable: "GROK_HOME",
  installDirs: [".grok/bin"],
  account: grokAccount,
  sandbox: {
    isUsed: (settings) => settings.access !== "full" && hasSandbox(settings),
    isOptional: ({ access, relayFlags }) => access === "read" || !relayFlags,
  },
  flags: {
    model: modelFlag(),
    effort: effortFlag(),
    "max-turns": maxTurnsFlag,
    ...resumeFlags,
    session: nameFlag("ID", "._:/-", resumeFlags.session.help),
    "read-only": readOnlyFlag,
    "full-access": { access: "full", help: "No sandbox. Only with the user's explicit consent." },
  },
  support: {
    readOnly: "deny rules and its sandbox",
    sandbox: "its own; else file tools only",
    usage: "tokens and cost",
    ranVersion: "1.0.41",
  },
  sandboxDial: { workspace: "write", "read-only": "read", off: "full" },
  probeFirst: true,

  async prepare({ model, relayFlags }, ask) {
    if (relayFlags || !model) return {};
    const listed = Array.from(
      (await ask(["models"], 10_000) ?? "").matchAll(/^[ \t]*[*•-][ \t]+(\S+)( \(default\))?/gm),
      ([, name, isDefault]) => ({ name, isDefault }),
    );
    if (listed.some(({ name }) => name === model)) return {};
    // X research asks for that name by default, and not every account is offered it.
    const other = listed.find(({ name, isDefault }) =>
      model === FALLBACK_MODEL ? isDefault : name === FALLBACK_MODEL
    );
    return other ? { model: other.name } : {};
  },

  launch(settings, { brief, briefPath }) {
    const { args, ...guarantees } = modeOf(settings);
    return {
      args: [
        ...[
          "--no-auto-update",
          "--no-alt-screen",
          "--output-format",
          "streaming-json",
          "--cwd",
          settings.cwd,
        ],
        ...option("--no-memory", !settings.relayFlags),
        ...option("--continue", settings.resumeLast),
        ...option("--resume", settings.session),
        ...args,
        ...option("--model", settings.model),
        ...option("--effort", settings.effort),
        ...option("--max-turns", settings.maxTurns),
        ...["--prompt-file", briefPath],
      ],
      // A brief that begins with `/compact` would be run as that command, even with `--verbatim`.
      files: { "brief.txt": plainPrompt(brief) },
      // It would send the whole conversation once more, for a line in its session picker.
      env: { GROK_TURN_SUMMARY: "0" },
      ...guarantees,
    };
  },

  markers: {
    every: ['"text"', '"end"', '"error"', '"max_turns_reached"'],
    last: ['"session', '"usage"'],
    activity: ['"tool_call'],
  },

  read(event, transcript, { relayFlags }) {
    const { type, session, usage, stopReason } = event;
    transcript.sessionId = firstText(
      event.sessionId,
      event.session_id,
      session?.id,
      session?.sessionId,
      transcript.sessionId,
    );
    if (type === "text") {
      transcript.message = (transcript.message ?? "") + (firstText(event.data, event.text) ?? "");
    }
    if (type === "error") transcript.failure = classify(firstText(event.message) ?? "Grok reported an error");
    if (type === "max_turns_reached") transcript.failure = failure("max_turns", "Grok ran out of turns");
    if (type === "tool_call_update" && ["completed", "failed"].includes(event.status)) {
      transcript.openCalls.delete(event.toolCallId);
    }
    if (type === "tool_call") {
      openTool(transcript, event.toolCallId, event.toolName, event.rawInput?.command);
      // What came before was a remark, not the report. A relay's message has always held both.
      if (!relayFlags) transcript.message = "";
    }
    if (type === "end") {
      transcript.finished = true;
      transcript.turns = firstNumber(event.num_turns);
      // A call that would have needed approval ends the run like this, with exit code 0.
      if (/^cancelled$/i.test(firstText(stopReason) ?? "")) {
        transcript.failure ??= failure(
          "worker_error",
          "Grok ended early: a tool call was refused",
        );
      }
    }
    if (!usage) return;
    transcript.native.usage = usage;
    const cached = usage.cache_read_input_tokens;
    transcript.usage = usageOf({
      input: sum(usage.input_tokens, usage.cache_creation_input_tokens, cached),
      cached,
      output: usage.output_tokens,
      cost: event.total_cost_usd,
    });
  },

  conclude(transcript) {
    transcript.message = transcript.message?.trim();
  },

  relay: {
    alwaysFinal: true,
    // It refuses to resume a session under another sandbox.
    keepsLevel: true,
    fields: ({ settings, flags, transcript, version }) => ({
      tool: "grok",
      grokVersion: version,
      autonomy: AUTONOMY[settings.access],
      effort: settings.effort ?? null,
      resumeLast: Boolean(flags["resume-last"]),
      sessionId: transcript.sessionId ?? settings.session ?? null,
      usage: transcript.native.usage ?? null,
    }),
  },
};
