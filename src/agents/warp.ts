import { variable } from "./shared/account.ts";
import {
  commonFields,
  firstText,
  modelFlag,
  nameFlag,
  noteMessage,
  noteTool,
  option,
  plainPrompt,
  resumeFlags,
  textFlag,
} from "./shared/common.ts";
import { classify } from "./failures.ts";
import type { Agent } from "./types.ts";

/** Warp's `oz`. It has no sandbox, no modes and no way to withhold a tool. */
export const warp: Agent = {
  key: "warp",
  title: "Warp",
  binary: "oz",
  install: "brew install --cask warpdotdev/warp/oz",
  login: "oz login",
  account: () => ({ credentials: [variable("WARP_API_KEY")] }),
  flags: {
    model: modelFlag(),
    conversation: { ...nameFlag("ID", "._:/-", resumeFlags.session.help), means: "session" },
    profile: nameFlag("ID", "._:/-", "The Warp agent profile."),
    name: textFlag("NAME", "A label for the run."),
    skill: textFlag("SPEC", "A Warp skill to start from."),
    mcp: { ...textFlag("SPEC", "An MCP server, as a file or JSON. Repeatable."), repeatable: true },
    "no-snapshot": { help: "Upload no snapshot of the workspace. This holds without the flag too." },
  },
  support: { readOnly: null, sandbox: null, usage: null, ranVersion: null },
  briefInArgument: true,
  alwaysHasShell: true,
  probeFirst: true,

  launch: ({ cwd, model, session, relayFlags: flags = {} }, { brief }) => ({
    args: [
      ...["agent", "run", "--output-format", "ndjson", "--cwd", cwd, "--no-snapshot"],
      ...option("--model", model),
      ...option("--conversation", session),
      ...["profile", "name", "skill"].flatMap((name) => option(`--${name}`, flags[name])),
      ...(flags.mcp as string[] ?? []).flatMap((spec) => ["--mcp", spec]),
      `--prompt=${plainPrompt(brief)}`,
    ],
    enforcedBy: null,
  }),

  markers: { every: ['"agent"', '"system"', '"error"'], activity: ['"tool_call"'] },

  read(event, transcript, settings) {
    const { type, event_type, text } = event;
    if (type === "tool_call") noteTool(transcript, event.tool);
    if (event_type === "run_started") transcript.native.run = event;
    if (event_type === "conversation_started") transcript.sessionId = firstText(event.conversation_id);
    if (type === "error" || event_type === "run_failed") {
      transcript.failure = classify(firstText(event.message, event.error) ?? "Warp reported an error");
    }
    if (type === "agent" && firstText(text)?.trim()) noteMessage(transcript, text, settings);
  },

  relay: {
    timeout: "30m",
    sessionName: "conversation",
    fields: (view) => ({
      ...commonFields("oz", "ozVersion", view),
      profile: view.flags.profile ?? null,
      snapshotDisabled: true,
      conversationId: view.transcript.sessionId ?? null,
      runId: view.transcript.native.run?.run_id ?? null,
      runUrl: view.transcript.native.run?.run_url ?? null,
    }),
  },
};
