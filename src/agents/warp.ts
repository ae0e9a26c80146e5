import type { RawEvent, Reader, WorkerEvent } from "./events.ts";
import { classify } from "./failures.ts";
import { variable } from "./shared/account.ts";
import { option, plainPrompt, repeated } from "./shared/args.ts";
import { details, failed, paragraphs, toolCall } from "./shared/make_event.ts";
import { allMessages, listOption } from "./shared/options.ts";
import { modelRule, nameRule, TEXT_RULE } from "./shared/value_rules.ts";
import { firstText } from "./shared/values.ts";
import { homePath, keyringObstacle, xdgPath } from "./shared/footprint.ts";
import type { Agent, Settings } from "./types.ts";

function readError({ message, error }: RawEvent): WorkerEvent[] {
  return failed(classify(firstText(message, error) ?? "Warp reported an error"));
}

function reader(settings: Settings): Reader {
  const paragraph = paragraphs(settings);
  return {
    namesOf: ({ type, event_type }) => [type, event_type],
    always: {
      run_started: ({ run_id, run_url }) => [details({ runId: run_id, runUrl: run_url })],
      conversation_started: ({ conversation_id }) => [{ type: "session", id: firstText(conversation_id) }],
      agent: ({ text }) => firstText(text)?.trim() ? [paragraph(text)] : [],
      error: readError,
      run_failed: readError,
    },
    progress: { tool_call: ({ tool }) => toolCall(tool) },
  };
}

/** Warp's `oz`. It has no sandbox, no modes and no way to withhold a tool. */
export const warp: Agent = {
  key: "warp",
  title: "Warp",
  binary: "oz",
  install: "brew install --cask warpdotdev/warp/oz",
  login: "oz login",
  testedVersion: null,
  capabilities: {
    model: modelRule(),
    session: nameRule("._:/-"),
    readOnly: null,
    sandbox: null,
    usage: null,
    briefInArgument: true,
    alwaysHasShell: true,
  },

  footprint: (settings) => ({
    state: [xdgPath(settings, "STATE", "warp-terminal")],
    credentials: [xdgPath(settings, "CONFIG", "warp-terminal"), homePath(settings, ".warp")],
    variables: ["WARP_API_KEY"],
    obstacle: keyringObstacle(settings, ["WARP_API_KEY"]),
  }),
  options: {
    allMessages,
    profile: { type: "text", ...nameRule("._:/-") },
    name: { type: "text", ...TEXT_RULE },
    skill: { type: "text", ...TEXT_RULE },
    mcp: { type: "list", ...TEXT_RULE, isGrant: true },
  },
  account: ({ env }) => ({ credentials: [variable("WARP_API_KEY", env)] }),

  launch: (settings, { brief }) => ({
    args: [
      ...["agent", "run", "--output-format", "ndjson", "--cwd", settings.cwd, "--no-snapshot"],
      ...option("--model", settings.model),
      ...option("--conversation", settings.session),
      ...["profile", "name", "skill"].flatMap((name) => option(`--${name}`, settings.options?.[name])),
      ...repeated("--mcp", listOption(settings, "mcp")),
      `--prompt=${plainPrompt(brief)}`,
    ],
    enforcedBy: null,
  }),

  reader,
};
