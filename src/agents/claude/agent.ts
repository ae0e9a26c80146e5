import { listNames, stat } from "../../system/files.ts";
import { isWindows, join } from "../../system/path.ts";
import { displacingKey } from "../shared/account.ts";
import { claudeAccount, cloudAdvice } from "./account.ts";
import { shellWord } from "../../system/text.ts";
import { claudeEvents } from "./events.ts";
import { type Profile, profileOf, rulesOf, settingsFile, SHELL } from "./profile.ts";
import {
  againstAllowRules,
  claudeHome,
  type Rules,
  untrustedSettings,
  withProjectRestrictions,
} from "./settings.ts";
import {
  allowFlags,
  commonFields,
  effortFlag,
  firstText,
  maxBudgetFlag,
  maxTurnsFlag,
  modelFlag,
  option,
  readOnlyFlag,
  REPORT_SCHEMA,
  resumeFlags,
  sum,
} from "../shared/common.ts";
import type { Agent, Settings } from "../types.ts";

function shellSandbox(settings: Settings): string {
  const { tools, sandboxed } = profileOf(settings);
  return sandboxed ? "strict" : tools.includes(SHELL) ? "unsupported-on-native-windows" : "not-applicable";
}

function holdToTree(profile: Profile, settings: Settings, rules: Rules): string[] {
  const confined = settings.access === "write" && profile.enforcedBy;
  return confined ? againstAllowRules(rules, settings.cwd) : [];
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
    // Earlier ones ignore `--managed-settings`, so a user's allow rule lets them out of the tree.
    oldest: ({ access }) => access === "full" ? undefined : { version: "2.1.133", need: "to be confined" },
  },
  account: () => claudeAccount(Deno.cwd()),
  displacingKey: ({ cwd }) => Promise.resolve(displacingKey(claudeAccount(cwd))),
  loginAdvice: cloudAdvice,
  sandbox: {
    isUsed: (settings) => profileOf(settings).sandboxed,
    isOptional: ({ relayFlags }) => !relayFlags,
  },
  flags: {
    model: modelFlag("@[]"),
    effort: effortFlag(["low", "medium", "high", "xhigh", "max", "ultracode"]),
    "max-turns": maxTurnsFlag,
    "max-budget-usd": maxBudgetFlag,
    autocompact: {
      value: "SIZE",
      allowed: /^(auto|[1-9]\d*(\.\d+)?[km]?)$/i,
      rule: "must be auto or a token count such as 400k",
      help: "When to compact the context: auto, or a token count such as 400k.",
    },
    ...resumeFlags,
    "read-only": readOnlyFlag,
    "dangerously-skip-permissions": {
      access: "full",
      help: "Let file tools write anywhere. Only with the user's explicit consent.",
    },
    ...allowFlags,
  },
  support: {
    readOnly: "reading tools only",
    sandbox: "its own; else file tools only",
    usage: "tokens and cost",
    ranVersion: "2.1.358",
  },
  probeFirst: false,
  takesSchema: true,
  cumulative: ["costUsd"],

  prepare: ({ keepSession, session }) =>
    Promise.resolve(keepSession && !session ? { newSession: crypto.randomUUID() } : {}),

  hasSession(id) {
    const projects = join(claudeHome(), "projects");
    return ["", ...listNames(projects)].some((project) => stat(join(projects, project, `${id}.jsonl`)));
  },

  launch(settings, { brief, dir }) {
    const profile = profileOf(settings);
    const limit = settings.shellTimeoutMs ? String(settings.shellTimeoutMs) : undefined;
    const { cwd } = settings;
    const untrusted = settings.access === "full" ? "" : untrustedSettings(cwd).join(", ");
    const own = rulesOf(profile, settings);
    const rules = untrusted ? withProjectRestrictions(own, cwd) : own;
    return {
      args: [
        ...["-p", "--output-format", "stream-json", "--verbose", "--tools", profile.tools.join(",")],
        ...settings.access === "full" && !settings.relayFlags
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
        ...option("--autocompact", settings.relayFlags?.autocompact),
        ...option("--json-schema", settings.structured && JSON.stringify(REPORT_SCHEMA)),
      ],
      stdin: brief,
      env: {
        CLAUDECODE: undefined,
        ...(untrusted && { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" }),
        ...(limit && { BASH_DEFAULT_TIMEOUT_MS: limit, BASH_MAX_TIMEOUT_MS: limit }),
      },
      files: {
        "profile.json": settingsFile(profile, settings, rules),
      },
      enforcedBy: profile.enforcedBy,
      warnings: [
        ...profile.warnings ?? [],
        ...untrusted
          ? [
            `The project's .claude settings (${untrusted}) were left out, as it is not trusted yet. Open it once in Claude Code.`,
          ]
          : [],
      ],
    };
  },

  ...claudeEvents,

  interactive: {
    launch(settings, hook) {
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
        enforcedBy: profile.enforcedBy,
        warnings: profile.warnings,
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

  relay: {
    alwaysFinal: true,
    fields(view) {
      const { settings, flags, transcript: { native, turns, usage }, dir } = view;
      return {
        ...commonFields("claude", "claudeVersion", view),
        effort: settings.effort ?? null,
        timeout: flags.timeout ?? null,
        maxTurns: settings.maxTurns ?? null,
        maxBudgetUsd: settings.maxBudgetUsd ?? null,
        autocompact: flags.autocompact ?? null,
        dangerouslySkipPermissions: settings.access === "full",
        toolSurface: profileOf(settings).tools,
        shellSandbox: shellSandbox(settings),
        permissionMode: native.permissionMode ?? profileOf(settings).mode,
        resultSubtype: native.result?.subtype ?? null,
        usage: native.result?.usage ?? null,
        numTurns: turns ?? null,
        totalCostUsd: usage?.costUsd ?? null,
        settingsPath: join(dir, "profile.json"),
      };
    },
    summary: ({ settings, transcript: { native, turns, usage } }) => ({
      before: [
        `permission mode: ${native.permissionMode ?? profileOf(settings).mode}  ·  shell sandbox: ${
          shellSandbox(settings)
        }`,
        ...settings.access === "full"
          ? ["warning: permission checks were bypassed; file tools could write anywhere"]
          : [],
      ],
      after: [
        ["result subtype: ", firstText(native.result?.subtype)],
        ["turns: ", turns],
        ["cost: $", usage?.costUsd && Number(usage.costUsd.toFixed(6))],
        [
          "tokens: ",
          native.result?.usage &&
          `in ${sum(native.result.usage.input_tokens) ?? "?"}, out ${usage?.outputTokens ?? "?"}`,
        ],
      ].flatMap(([label, value]) => value === undefined || value === null ? [] : [`${label}${value}`]),
    }),
  },
};
