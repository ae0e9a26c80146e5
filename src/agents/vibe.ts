import { UserError } from "../system/errors.ts";
import { variable } from "./shared/account.ts";
import {
  commonFields,
  fileToolsOnly,
  firstText,
  maxBudgetFlag,
  maxTurnsFlag,
  noteTool,
  objectsIn,
  option,
  plainPrompt,
  readOnlyFlag,
  resumeFlags,
  textFlag,
} from "./shared/common.ts";
import { failure } from "./failures.ts";
import type { Access, Agent, Settings } from "./types.ts";

const AGENTS: Record<Access, string> = { read: "plan", write: "accept-edits", full: "auto-approve" };
// Its releases differ in what they call the reading tool.
const READING = ["read", "read_file", "grep"];

/** The only tools that the worker gets; none for all. The plan agent alone keeps the commands that the user allows. */
function toolsOf({ access, relayFlags }: Settings): string[] {
  const asked = relayFlags?.["enabled-tools"] as string[] | undefined;
  if (access === "read") return asked ?? READING;
  return access === "write" && !relayFlags ? [...READING, "write_file", "edit"] : asked ?? [];
}

/** Mistral's Vibe. */
export const vibe: Agent = {
  key: "vibe",
  title: "Mistral Vibe",
  binary: "vibe",
  install: "uv tool install mistral-vibe",
  login: "vibe --setup",
  homeVariable: "VIBE_HOME",
  account: () => ({ credentials: [variable("MISTRAL_API_KEY")] }),
  flags: {
    "max-turns": maxTurnsFlag,
    "max-price": { ...maxBudgetFlag, means: "max-budget-usd" },
    "max-tokens": { ...maxTurnsFlag, help: "Stop once this many tokens are used." },
    ...resumeFlags,
    "plan-only": readOnlyFlag,
    "full-access": {
      access: "full",
      help: "Approve every tool call. Only with the user's explicit consent.",
    },
    trust: { help: "Load this project's own config, hooks and tools, though the user has not trusted it." },
    "enabled-tools": {
      ...textFlag("TOOL", "Give the worker only these tools. Repeatable."),
      repeatable: true,
    },
    "disabled-tools": {
      ...textFlag("TOOL", "Keep this tool from the worker. Repeatable."),
      repeatable: true,
    },
  },
  support: { readOnly: "reading tools only", sandbox: null, usage: null, ranVersion: null },
  // It reads stdin, but may drop what it read when there is no terminal.
  briefInArgument: true,
  probeFirst: true,

  check(settings) {
    const other = settings.access === "read" && toolsOf(settings).find((tool) => !READING.includes(tool));
    if (!other) return;
    throw new UserError(
      `--enabled-tools ${other} contradicts a read-only run: choose from ${READING.join(", ")}`,
    );
  },

  launch(settings, { brief }) {
    const { access, relayFlags: flags } = settings;
    return {
      args: [
        ...["--output", "streaming", "--agent", AGENTS[access]],
        ...option("--trust", access === "full" || flags?.trust),
        ...option("--max-turns", settings.maxTurns),
        ...option("--max-price", settings.maxBudgetUsd),
        ...option("--max-tokens", flags?.["max-tokens"]),
        ...option("--resume", settings.session),
        ...option("--continue", settings.resumeLast),
        ...option("--add-dir", settings.scratchDir),
        ...toolsOf(settings).flatMap((tool) => ["--enabled-tools", tool]),
        ...(flags?.["disabled-tools"] as string[] ?? []).flatMap((tool) => ["--disabled-tools", tool]),
        `--prompt=${plainPrompt(brief)}`,
      ],
      ...access === "write" && !flags
        ? fileToolsOnly("Vibe")
        : { enforcedBy: access === "read" ? "Vibe with reading tools only" : null },
    };
  },

  markers: { every: ['"role"'], activity: ['"effect"'] },

  read({ type, role, content, sessionId, title }, transcript) {
    transcript.sessionId = firstText(sessionId, transcript.sessionId);
    if (type === "effect") noteTool(transcript, title);
    // A resumed session's history is printed again, before the new prompt.
    if (role === "user") Object.assign(transcript, { message: undefined, toolCalls: 0 });
    if (role !== "assistant") return;
    const blocks = objectsIn(content).flatMap(({ text }) => firstText(text) ?? []);
    transcript.message = firstText(content, blocks.join("\n\n"), transcript.message);
  },

  conclude(transcript, { succeeded, stderr }) {
    const limit = succeeded ? null : /\b(Turn|Price|Token) limit (?:of|exceeded)[^<\n]*/.exec(stderr);
    if (limit) transcript.failure = failure(limit[1] === "Turn" ? "max_turns" : "budget", limit[0]);
  },

  relay: {
    timeout: "30m",
    fields: (view) => ({
      ...commonFields("vibe", "vibeVersion", view),
      agent: AGENTS[view.settings.access],
      maxTurns: view.settings.maxTurns ?? null,
      maxPrice: view.settings.maxBudgetUsd ?? null,
      maxTokens: Number(view.flags["max-tokens"]) || null,
    }),
  },
};
