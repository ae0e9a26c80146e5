import { placeholderSweep } from "../../confine/codex.ts";
import { codexHome } from "../../system/codex_home.ts";
import { profileOptions } from "../../confine/codex_profile.ts";
import { isUnderCodexSandboxHelper } from "../../system/codex_sandbox.ts";
import { DelegateError } from "../../system/errors.ts";
import { randomName } from "../../system/files.ts";
import { join } from "../../system/path.ts";
import { REPORT_SCHEMA } from "../report_schema.ts";
import { option } from "../shared/args.ts";
import { modeOption } from "../shared/options.ts";
import { EFFORT_RULE, modelRule, SESSION_RULE } from "../shared/value_rules.ts";
import { firstText } from "../shared/values.ts";
import type { Access, Agent, Settings } from "../types.ts";
import { apiKeyWarnings, codexAccount } from "./account.ts";
import { overruleConfig } from "./config.ts";
import { codexReader } from "./events.ts";
import { refuseSavedRules } from "./rules.ts";
import { forWindows } from "./windows.ts";

const SANDBOXES: Record<Access, string> = {
  read: "read-only",
  write: "workspace-write",
  full: "danger-full-access",
};
const TITLE_REQUEST = /^Generate a concise, single-line task title/;

/** A user's approval settings and saved rules would otherwise run commands outside the sandbox. */
const NO_ESCALATION = ["-c", 'approval_policy="never"', "--ignore-rules"];

/** The options that set its sandbox. `-s` would silently override a profile. */
function sandboxOptions({ access, policy }: Settings): string[] {
  if (!policy) return ["-s", SANDBOXES[access]];
  // A config's table of the same name would be merged into ours.
  const name = `delegate-${randomName(8)}`;
  return ["-c", `default_permissions="${name}"`, ...profileOptions(name, policy)];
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
    oldest: ({ access }, inPane) =>
      access !== "full"
        // Earlier ones run no command on Linux once two files are denied.
        ? { version: "0.162.0", need: "to be confined" }
        : inPane
        ? { version: "0.156.0", need: "for a pane" }
        : { version: "0.133.0", need: "for Delegate" },
  },
  rendersPolicy: true,
  account: codexAccount,
  footprint: (context) => ({
    state: [codexHome(context)],
    hosts: ["api.openai.com", "chatgpt.com", "auth.openai.com"],
  }),
  // It brings a bubblewrap of its own, and can do without a new /proc.
  sandbox: {
    isUsed: ({ access }) => access !== "full" && !isUnderCodexSandboxHelper(),
    trial: ["sandbox", "--", "/bin/sh", "-c", ":"],
  },
  testedVersion: "0.183.0",
  capabilities: {
    model: modelRule(),
    effort: EFFORT_RULE,
    session: SESSION_RULE,
    readOnly: "its read-only sandbox",
    sandbox: "its own",
    usage: "tokens",
    schema: true,
    images: true,
    // It takes an id that is no UUID for a thread's name.
    mayStartAfresh: true,
    cumulative: ["inputTokens", "cachedInputTokens", "outputTokens"],
  },
  options: {
    sandbox: modeOption({ [SANDBOXES.read]: "read", [SANDBOXES.write]: "write", [SANDBOXES.full]: "full" }),
    /** Let Codex refuse a directory that is in no git repository. */
    requireRepo: { type: "boolean" },
    /** Run the project's hooks though the user has not reviewed them. */
    trustHooks: { type: "boolean", isGrant: true },
  },

  check(settings) {
    if (settings.access === "read" && isUnderCodexSandboxHelper()) {
      throw new DelegateError(
        "Codex's read-only sandbox cannot start inside Codex's sandbox: run this with escalated permissions",
      );
    }
  },

  async launch(settings, { brief, dir, privateDir, finalPath, guards }) {
    const { access, session, resumeLast, options = {}, structured } = settings;
    const nested = access === "write" && isUnderCodexSandboxHelper();
    const windows = await forWindows(settings, privateDir);
    const sandbox = nested ? ["-s", SANDBOXES.full] : [...sandboxOptions(windows.settings), ...windows.args];
    // `resume` rejects `-s`, so that goes before it.
    const [before, after] = nested || !settings.policy ? [sandbox, []] : [[], sandbox];
    const output = ["--json", "-o", finalPath];
    // Copies, since it would split a name at a comma, and tell only the model of a file that it cannot see.
    const images = Object.fromEntries(
      (settings.images ?? []).map((
        { format, bytes },
        at,
      ) => [join(privateDir, `image-${at + 1}.${format}`), bytes]),
    );
    return {
      args: [
        "exec",
        ...session || resumeLast
          // Without -C a resumed session goes on in the directory where it began.
          ? [...before, "-C", settings.cwd, "resume", session ?? "--last", ...output, ...after]
          : [...output, ...sandbox],
        ...option("-m", settings.model),
        ...option("-c", settings.effort && `model_reasoning_effort=${settings.effort}`),
        ...access === "full" ? [] : NO_ESCALATION,
        ...await overruleConfig(settings, guards),
        ...option("-c", settings.web && 'web_search="live"'),
        ...option("--ephemeral", settings.keepSession === false),
        ...option("--dangerously-bypass-hook-trust", options.trustHooks),
        ...option("--output-schema", structured && join(dir, "schema.json")),
        ...Object.keys(images).map((path) => `--image=${path}`),
        ...option("--skip-git-repo-check", !options.requireRepo),
        "-",
      ],
      stdin: brief,
      files: {
        ...images,
        ...structured && { "schema.json": JSON.stringify(settings.schema ?? REPORT_SCHEMA) },
      },
      enforcedBy: nested
        ? "the caller's Codex sandbox"
        : access === "full"
        ? null
        : `Codex's ${SANDBOXES[access]} sandbox`,
      tidy: placeholderSweep(settings.policy?.writable ?? []),
      details: { sandbox: SANDBOXES[access] },
      warnings: [
        ...await apiKeyWarnings(settings),
        ...windows.warnings,
        ...nested ? ["Codex's sandbox does not nest, so the worker had the same limits as its caller."] : [],
      ],
    };
  },

  reader: codexReader,

  interactive: {
    async launch(settings, { hook, guards }) {
      const { access, model, effort } = settings;
      if (access !== "full") refuseSavedRules(settings);
      return {
        args: [
          // The daemon would outlive the pane.
          ...[
            "--no-daemon",
            ...sandboxOptions(settings),
            "-a",
            "never",
            "-c",
            `notify=${JSON.stringify(hook)}`,
          ],
          ...option("-m", model),
          ...option("-c", effort && `model_reasoning_effort=${effort}`),
          ...await overruleConfig(settings, guards),
        ],
        warnings: await apiKeyWarnings(settings),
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
};
