import { isWindows, join } from "../../system/path.ts";
import { tryListNames, tryStat } from "../../system/readable.ts";
import { shellWord } from "../../system/text.ts";
import { REPORT_SCHEMA } from "../report_schema.ts";
import { billingWarnings } from "../shared/account.ts";
import { option } from "../shared/args.ts";
import { planMode, requireSandbox } from "../shared/options.ts";
import { modelRule, SESSION_RULE } from "../shared/value_rules.ts";
import { firstText } from "../shared/values.ts";
import type { Agent, Launch, Settings } from "../types.ts";
import { claudeAccount } from "./account.ts";
import { claudeReader } from "./events.ts";
import { inputFor } from "./input.ts";
import { type Profile, profileOf, rulesOf, settingsFile, SHELL } from "./profile.ts";
import { PLACEHOLDERS, shellPrelude, whollyHidden } from "./sandbox.ts";
import {
  againstAllowRules,
  claudeHome,
  type Rules,
  untrustedSettings,
  userFile,
  withProjectRestrictions,
} from "./settings.ts";

function shellSandbox({ tools, sandboxed }: Profile): string {
  return sandboxed ? "strict" : tools.includes(SHELL) ? "unsupported-on-native-windows" : "not-applicable";
}

function holdToTree(profile: Profile, settings: Settings, rules: Rules): string[] {
  const { policy } = settings;
  if (!policy || !profile.enforcedBy) return [];
  return againstAllowRules(rules, settings, whollyHidden(policy).length < policy.hidden.length);
}

/** What gives its commands the policy's variables, through a file in `dir`. */
function preludeIn(dir: string, { sandboxed }: Profile, settings: Settings): Pick<Launch, "env" | "files"> {
  if (!sandboxed || !settings.policy) return {};
  const path = join(dir, "shell-env.sh");
  return { env: { CLAUDE_ENV_FILE: path }, files: { [path]: shellPrelude(settings.policy, settings) } };
}

/** Claude Code. */
export const claude: Agent = {
  key: "claude",
  title: "Claude Code",
  binary: "claude",
  install: "npm install -g @anthropic-ai/claude-code",
  login: "claude auth login",
  homeVariable: "CLAUDE_CONFIG_DIR",
  installDirs: [".claude/local"],
  releases: {
    npm: "@anthropic-ai/claude-code",
    version: /^(\d+\.\d+\.\d+)\S* \(Claude Code\)/m,
    // Earlier ones pass on what ~/.bashrc exports, and older ones still run no command in a read-only tree.
    oldest: ({ access }) => access === "full" ? undefined : { version: "2.1.315", need: "to be confined" },
  },
  testedVersion: "2.1.361",
  capabilities: {
    model: modelRule("@[]"),
    effort: { allowed: ["low", "medium", "high", "xhigh", "max", "ultracode"] },
    session: SESSION_RULE,
    maxTurns: true,
    maxBudgetUsd: true,
    readOnly: "its read-only sandbox; else reading tools only",
    sandbox: "its own; else file tools only",
    usage: "tokens and cost",
    schema: true,
    images: true,
    cumulative: ["costUsd"],
  },
  options: {
    planMode,
    /** It also keeps the shell in the sandbox at full access. */
    requireSandbox,
    /** Give a worker that has a shell Glob and Grep too. */
    searchTools: { type: "boolean" },
    /** Start no MCP server even at full access. */
    noMcp: { type: "boolean" },
    autocompact: {
      type: "text",
      allowed: /^(auto|[1-9]\d*(\.\d+)?[km]?)$/i,
      rule: "must be auto or a token count such as 400k",
    },
  },
  sandbox: {
    isUsed: (settings) => profileOf(settings).sandboxed,
    isOptional: ({ options }) => !options?.requireSandbox,
  },
  rendersPolicy: true,
  placeholders: PLACEHOLDERS,
  account: claudeAccount,
  footprint: (context) => ({
    hosts: [context.env.ANTHROPIC_BASE_URL || "api.anthropic.com"],
    state: [claudeHome(context)],
    stateFiles: context.env.CLAUDE_CONFIG_DIR ? [] : [`${claudeHome(context)}.json`],
  }),

  // It marks the caller's own session, of which the worker is no part.
  locate: (path) => path ? { path, env: { CLAUDECODE: undefined } } : undefined,

  check(settings) {
    if (settings.access !== "full") userFile(settings);
  },

  prepare: ({ keepSession, session }) =>
    Promise.resolve(keepSession && !session ? { newSession: crypto.randomUUID() } : {}),

  hasSession(id, context) {
    const projects = join(claudeHome(context), "projects");
    return ["", ...tryListNames(projects)].some((project) => tryStat(join(projects, project, `${id}.jsonl`)));
  },

  launch(settings, { brief, dir, privateDir }) {
    const profile = profileOf(settings);
    const prelude = preludeIn(privateDir, profile, settings);
    const limit = settings.shellTimeoutMs ? String(settings.shellTimeoutMs) : undefined;
    const { cwd, options = {} } = settings;
    const untrusted = settings.access === "full" ? "" : untrustedSettings(settings).join(", ");
    const own = rulesOf(profile, settings);
    const rules = untrusted ? withProjectRestrictions(own, settings) : own;
    const input = inputFor(settings, brief);
    return {
      ...input,
      args: [
        ...[
          "-p",
          ...input.args,
          "--output-format",
          "stream-json",
          "--verbose",
          "--tools",
          profile.tools.join(","),
        ],
        ...settings.access === "full" && !options.noMcp
          ? []
          : ["--strict-mcp-config", "--disallowedTools", "mcp__*"],
        "--disable-slash-commands",
        ...["--settings", join(dir, "profile.json")],
        // Without its settings a project loses its CLAUDE.md too, unless it counts as an added directory.
        ...untrusted ? ["--setting-sources", "user", "--add-dir", cwd] : [],
        ...holdToTree(profile, settings, rules),
        ...settings.access === "full"
          ? ["--dangerously-skip-permissions"]
          : ["--permission-mode", profile.mode],
        ...option(
          "--allowedTools",
          isWindows && settings.access === "write" && profile.tools.includes(SHELL) ? SHELL : undefined,
        ),
        ...option("--continue", settings.resumeLast),
        ...option("--resume", settings.session),
        ...option("--session-id", settings.newSession),
        ...option("--no-session-persistence", settings.keepSession === false),
        ...option("--model", settings.model),
        ...option("--effort", settings.effort),
        ...option("--max-turns", settings.maxTurns),
        ...option("--max-budget-usd", settings.maxBudgetUsd),
        ...option("--autocompact", options.autocompact),
        ...option("--json-schema", settings.structured && JSON.stringify(settings.schema ?? REPORT_SCHEMA)),
      ],
      env: {
        ...prelude.env,
        ...(untrusted && { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" }),
        ...(limit && { BASH_DEFAULT_TIMEOUT_MS: limit, BASH_MAX_TIMEOUT_MS: limit }),
      },
      files: {
        ...prelude.files,
        "profile.json": settingsFile(profile, settings, rules),
      },
      enforcedBy: profile.enforcedBy,
      details: { tools: profile.tools, permissionMode: profile.mode, shellSandbox: shellSandbox(profile) },
      warnings: [
        ...billingWarnings(claudeAccount(settings)),
        ...profile.warnings ?? [],
        ...untrusted
          ? [
            `The project's .claude settings (${untrusted}) were left out, as it is not trusted yet. Open it once in Claude Code.`,
          ]
          : [],
      ],
    };
  },

  reader: claudeReader,

  interactive: {
    launch(settings, { hook, dir }) {
      const profile = profileOf(settings);
      const onEnd = [{ hooks: [{ type: "command", command: hook.map(shellWord).join(" ") }] }];
      // Here the CLI itself asks before it trusts a project's settings.
      const content = {
        ...JSON.parse(settingsFile(profile, settings, rulesOf(profile, settings))),
        hooks: { Stop: onEnd, StopFailure: onEnd },
      };
      return {
        args: [
          ...["--tools", profile.tools.join(","), "--strict-mcp-config", "--disallowedTools", "mcp__*"],
          ...["--settings", JSON.stringify(content), "--permission-mode", profile.mode],
          ...holdToTree(profile, settings, rulesOf(profile, settings)),
          ...option("--model", settings.model),
          ...option("--effort", settings.effort),
        ],
        ...preludeIn(dir, profile, settings),
        enforcedBy: profile.enforcedBy,
        warnings: [...billingWarnings(claudeAccount(settings)), ...profile.warnings ?? []],
      };
    },
    ready: /shift\+tab|\? for shortcuts|⏵⏵/,
    hook: {
      read: ({ hook_event_name, last_assistant_message: message, error }) =>
        hook_event_name === "StopFailure"
          ? { failure: firstText(message, error) ?? "the turn failed" }
          : { answer: firstText(message) },
    },
  },
};
