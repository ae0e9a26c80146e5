import { DelegateError } from "../system/errors.ts";
import type { Reader } from "./events.ts";
import { failure } from "./failures.ts";
import { variable } from "./shared/account.ts";
import { option, plainPrompt, repeated } from "./shared/args.ts";
import { fileToolsOnly, hasFileToolsOnly } from "./shared/file_tools.ts";
import { failed, message, toolCall } from "./shared/make_event.ts";
import { listOption, trustProject } from "./shared/options.ts";
import { COUNT_RULE, SESSION_RULE, TEXT_RULE } from "./shared/value_rules.ts";
import { firstText, objectsIn } from "./shared/values.ts";
import { homePath, ownFolder, variablesIn } from "./shared/footprint.ts";
import type { Access, Agent, Settings } from "./types.ts";

const AGENTS: Record<Access, string> = { read: "plan", write: "accept-edits", full: "auto-approve" };
// Its releases differ in what they call the reading tool.
const READING = ["read", "read_file", "grep"];

/** The only tools that the worker gets; none for all. The plan agent alone keeps the commands that the user allows. */
function toolsOf(settings: Settings): string[] {
  const asked = listOption(settings, "enabledTools");
  if (settings.access === "read") return asked.length ? asked : READING;
  return hasFileToolsOnly(settings) ? [...READING, "write_file", "edit"] : asked;
}

function reader(): Reader {
  return {
    namesOf: ({ type, role }) => [type, role],
    sessionFields: ["sessionId"],
    always: {
      // A resumed session's history is printed again, before the new prompt.
      user: () => [message(""), { type: "usage", toolCalls: 0 }],
      assistant({ content }) {
        const blocks = objectsIn(content).flatMap(({ text }) => firstText(text) ?? []);
        const text = firstText(content, blocks.join("\n\n"));
        return text ? [message(text)] : [];
      },
    },
    progress: { effect: ({ title }) => toolCall(title) },
    end({ succeeded, stderr }) {
      const limit = succeeded ? null : /\b(Turn|Price|Token) limit (?:of|exceeded)[^<\n]*/.exec(stderr);
      return limit ? failed(failure(limit[1] === "Turn" ? "max_turns" : "budget", limit[0])) : [];
    },
  };
}

/** Mistral's Vibe. */
export const vibe: Agent = {
  key: "vibe",
  title: "Mistral Vibe",
  binary: "vibe",
  install: "uv tool install mistral-vibe",
  login: "vibe --setup",
  homeVariable: "VIBE_HOME",
  testedVersion: null,
  capabilities: {
    session: SESSION_RULE,
    maxTurns: true,
    maxBudgetUsd: true,
    readOnly: "reading tools only",
    sandbox: null,
    usage: null,
    // It reads stdin, but may drop what it read when there is no terminal.
    briefInArgument: true,
  },

  footprint(settings) {
    const home = homePath(settings, ".vibe", "VIBE_HOME");
    return {
      ...ownFolder(
        home,
        ".env config.toml hooks.toml trusted_folders.toml AGENTS.md agents/ plugins/ prompts/ skills/ tools/",
      ),
      variables: ["MISTRAL_API_KEY", ...variablesIn(home, "config.toml")],
    };
  },
  options: {
    trustProject,
    maxTokens: { type: "text", ...COUNT_RULE },
    enabledTools: { type: "list", ...TEXT_RULE, isGrant: true },
    disabledTools: { type: "list", ...TEXT_RULE },
  },
  account: ({ env }) => ({ credentials: [variable("MISTRAL_API_KEY", env)] }),

  check(settings) {
    const other = settings.access === "read" && toolsOf(settings).find((tool) => !READING.includes(tool));
    if (!other) return;
    throw new DelegateError(
      `--enabled-tools ${other} contradicts a read-only run: choose from ${READING.join(", ")}`,
    );
  },

  launch(settings, { brief }) {
    const { access, options } = settings;
    return {
      args: [
        ...["--output", "streaming", "--agent", AGENTS[access]],
        ...option("--trust", access === "full" || options?.trustProject),
        ...option("--max-turns", settings.maxTurns),
        ...option("--max-price", settings.maxBudgetUsd),
        ...option("--max-tokens", options?.maxTokens),
        ...option("--resume", settings.session),
        ...option("--continue", settings.resumeLast),
        ...option("--add-dir", settings.scratchDir),
        ...repeated("--enabled-tools", toolsOf(settings)),
        ...repeated("--disabled-tools", listOption(settings, "disabledTools")),
        `--prompt=${plainPrompt(brief)}`,
      ],
      details: { agent: AGENTS[access] },
      ...hasFileToolsOnly(settings)
        ? fileToolsOnly("Vibe", settings.shellFix)
        : { enforcedBy: access === "read" ? "Vibe with reading tools only" : null },
    };
  },

  reader,
};
