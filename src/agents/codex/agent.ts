import { isUnderCodexSandboxHelper } from "../../system/codex_sandbox.ts";
import { UserError } from "../../system/errors.ts";
import { join } from "../../system/path.ts";
import { checkCleanEnv, cleanEnvFields, cleanEnvFlags, inheritedNames } from "../../doors/relay/clean_env.ts";
import { codexAccount, codexDisplacingKey } from "./account.ts";
import { overruleConfig } from "./config.ts";
import { resetTime } from "./limits.ts";
import { refuseSavedRules } from "./rules.ts";
import {
  allowFlags,
  effortFlag,
  firstText,
  modelFlag,
  noteTool,
  objectsIn,
  option,
  readOnlyFlag,
  REPORT_SCHEMA,
  resumeFlags,
  usageOf,
} from "../shared/common.ts";
import { classify } from "../failures.ts";
import type { Access, Agent } from "../types.ts";

const SANDBOXES: Record<Access, string> = {
  read: "read-only",
  write: "workspace-write",
  full: "danger-full-access",
};
const TOOL_ITEMS = ["command_execution", "file_change", "mcp_tool_call", "web_search"];
const TITLE_REQUEST = /^Generate a concise, single-line task title/;

/** A user's approval settings and saved rules would otherwise run commands outside the sandbox. */
const NO_ESCALATION = ["-c", 'approval_policy="never"', "--ignore-rules"];

function networkOptions(hosts: string[]): string[] {
  if (!hosts.length) return [];
  return [
    "sandbox_workspace_write.network_access=true",
    "features.network_proxy.enabled=true",
    `features.network_proxy.domains={${hosts.map((host) => `"${host}"="allow"`).join(",")}}`,
  ].flatMap((setting) => ["-c", setting]);
}

/** OpenAI's Codex CLI. */
export const codex: Agent = {
  key: "codex",
  title: "Codex",
  binary: "codex",
  install: "npm install -g @openai/codex",
  login: "codex login",
  homeVariable: "CODEX_HOME",
  releases: {
    npm: "@openai/codex",
    version: /^codex-cli (\d+\.\d+\.\d+)/m,
    oldest: ({ allowNet }, inPane) =>
      inPane
        ? { version: "0.156.0", need: "for a pane" }
        : allowNet?.length
        ? { version: "0.146.0", need: "for --allow-net" }
        : { version: "0.133.0", need: "for Delegate" },
  },
  account: codexAccount,
  displacingKey: codexDisplacingKey,
  // It brings a bubblewrap of its own, and can do without a new /proc.
  sandbox: {
    isUsed: ({ access }) => access !== "full" && !isUnderCodexSandboxHelper(),
    trial: ["sandbox", "--", "/bin/sh", "-c", ":"],
  },
  flags: {
    model: modelFlag(),
    effort: effortFlag(),
    ...resumeFlags,
    "read-only": readOnlyFlag,
    sandbox: {
      value: "MODE",
      allowed: Object.values(SANDBOXES),
      access: { "read-only": "read", "workspace-write": "write", "danger-full-access": "full" },
      help: "read-only, workspace-write (default) or, with the user's explicit consent, danger-full-access.",
    },
    "skip-git-repo-check": { help: "Run outside a git repository." },
    ...cleanEnvFlags,
    ...allowFlags,
  },
  support: { readOnly: "its read-only sandbox", sandbox: "its own", usage: "tokens", ranVersion: "0.177.4" },
  // It takes an id that is no UUID for a thread's name.
  mayStartAfresh: true,
  probeFirst: true,
  takesSchema: true,
  cumulative: ["inputTokens", "cachedInputTokens", "outputTokens"],

  check(settings) {
    if (settings.access === "read" && isUnderCodexSandboxHelper()) {
      throw new UserError(
        "Codex's read-only sandbox cannot start inside Codex's sandbox: run this with escalated permissions",
      );
    }
    checkCleanEnv(settings);
  },

  overrule: overruleConfig,

  launch(settings, { brief, dir, finalPath, overrides = [] }) {
    const { access, session, resumeLast, relayFlags, structured, allowNet = [], allowWrite = [] } = settings;
    const nested = access === "write" && isUnderCodexSandboxHelper();
    // `resume` rejects these, so they go before it.
    const sandbox = [
      "-s",
      SANDBOXES[nested ? "full" : access],
      ...allowWrite.flatMap((path) => ["--add-dir", path]),
    ];
    const output = ["--json", "-o", finalPath];
    return {
      args: [
        "exec",
        ...session || resumeLast
          // Without -C a resumed session goes on in the directory where it began.
          ? [...sandbox, "-C", settings.cwd, "resume", session ?? "--last", ...output]
          : [...output, ...sandbox],
        ...option("-m", settings.model),
        ...option("-c", settings.effort && `model_reasoning_effort=${settings.effort}`),
        ...access === "full" ? [] : NO_ESCALATION,
        ...overrides,
        ...access === "write" && !nested ? networkOptions(allowNet) : [],
        ...option("-c", settings.web && 'web_search="live"'),
        ...option("--ephemeral", settings.keepSession === false),
        ...option("--dangerously-bypass-hook-trust", settings.trustHooks),
        ...option("--output-schema", structured && join(dir, "schema.json")),
        ...option("--skip-git-repo-check", relayFlags ? relayFlags["skip-git-repo-check"] : true),
        "-",
      ],
      stdin: brief,
      inherit: inheritedNames(settings, "CODEX_HOME"),
      files: structured ? { "schema.json": JSON.stringify(REPORT_SCHEMA) } : undefined,
      enforcedBy: nested
        ? "the caller's Codex sandbox"
        : access === "full"
        ? null
        : `Codex's ${SANDBOXES[access]} sandbox`,
      warnings: nested
        ? ["Codex's sandbox does not nest, so the worker had the same limits as its caller."]
        : [],
    };
  },

  interactive: {
    launch({ cwd, access, model, effort, allowNet = [], allowWrite = [] }, hook) {
      if (access !== "full") refuseSavedRules(cwd);
      return {
        args: [
          // The daemon would outlive the pane.
          ...["--no-daemon", "-s", SANDBOXES[access], "-a", "never", "-c", `notify=${JSON.stringify(hook)}`],
          ...allowWrite.flatMap((path) => ["--add-dir", path]),
          ...access === "write" ? networkOptions(allowNet) : [],
          ...option("-m", model),
          ...option("-c", effort && `model_reasoning_effort=${effort}`),
        ],
        enforcedBy: access === "full" ? null : `Codex's ${SANDBOXES[access]} sandbox`,
      };
    },
    // The input shows before the trust dialog too, but with no status line below it.
    ready: /Ask Codex[^]* ·/,
    hook: {
      // The request for the session's title ends a turn too.
      read: (event) =>
        event.type !== "agent-turn-complete" ||
          TITLE_REQUEST.test(firstText(event["input-messages"]?.[0]) ?? "")
          ? undefined
          : { answer: firstText(event["last-assistant-message"]) },
    },
    failureIn(lines) {
      const last = lines.slice(lines.findLastIndex((line) => /^[■•›]/.test(line))).join("\n");
      return /^■ (?!Conversation interrupted)(.+?)(\n\n|\n─|$)/s.exec(last)?.[1].replace(/\s+/g, " ");
    },
  },

  markers: {
    every: ['"thread', '"turn.completed"', '"turn.failed"'],
    last: ['"agent_message"'],
    activity: ['"error"', '"item.started"', '"item.completed"'],
  },

  read(event, transcript) {
    const { type, item, thread, usage } = event;
    transcript.sessionId = firstText(
      event.thread_id,
      event.threadId,
      thread?.thread_id,
      thread?.id,
      transcript.sessionId,
    );
    // Any item but a warning shows that the model is answering.
    if (item && item.type !== "error") transcript.retries = 0;
    if (type === "error") {
      transcript.retries++;
      transcript.retryCause = classify(firstText(event.message) ?? "");
    } else if (type === "turn.failed") {
      transcript.finished = true;
      transcript.failure = classify(firstText(event.error?.message) ?? "the turn failed");
    } else if (type === "turn.completed") {
      transcript.finished = true;
      // It ends the commands that are still running.
      transcript.background = [...transcript.openCalls.values()];
      transcript.turns = (transcript.turns ?? 0) + 1;
      transcript.usage = usageOf({
        input: usage?.input_tokens,
        cached: usage?.cached_input_tokens,
        output: usage?.output_tokens,
      });
    } else if (item?.type === "agent_message") {
      transcript.message = firstText(item.text);
    } else if (TOOL_ITEMS.includes(item?.type)) {
      if (type === "item.completed") noteTool(transcript, item.type);
      transcript.activity = firstText(item.command, item.type);
      if (type === "item.completed") transcript.openCalls.delete(item.id);
      else transcript.openCalls.set(item.id, transcript.activity!);
    }
  },

  describe({ type, item, message, error }) {
    if (type === "error" || type === "turn.failed") return [`error: ${firstText(message, error?.message)}`];
    if (type !== "item.completed") return [];
    if (item?.type === "command_execution") {
      return [
        `> ${firstText(item.command)}${
          Number.isInteger(item.exit_code) && item.exit_code ? ` (exit ${item.exit_code})` : ""
        }`,
      ];
    }
    if (item?.type === "file_change") {
      return objectsIn(item.changes).map(({ kind, path }) => `> ${kind} ${path}`);
    }
    return [firstText(item?.text, item?.message) ?? `> ${firstText(item?.type)}`];
  },

  conclude(transcript, { finalText }) {
    transcript.message = firstText(finalText()?.trim(), transcript.message?.trim());
    const { failure, sessionId } = transcript;
    if (failure?.kind === "rate_limit") transcript.resetsAt = resetTime(failure.message, sessionId);
  },

  relay: {
    sessionName: "thread",
    keepsLevel: true,
    fields: ({ settings, flags, transcript, version }) => ({
      codexVersion: version,
      threadId: transcript.sessionId ?? null,
      sandbox: SANDBOXES[settings.access],
      effort: settings.effort ?? null,
      resumeLast: Boolean(flags["resume-last"]),
      session: flags.session ?? null,
      ...cleanEnvFields(settings),
    }),
  },
};
