import { findProgram } from "../../system/programs.ts";
import { option, plainPrompt, repeated } from "../shared/args.ts";
import { fileToolsOnly } from "../shared/file_tools.ts";
import { allMessages, modeOption, planMode, requireSandbox } from "../shared/options.ts";
import { EFFORT_RULE, modelRule, nameRule } from "../shared/value_rules.ts";
import { grokFootprint } from "./footprint.ts";
import type { Agent, Launch, Settings } from "../types.ts";
import { grokAccount } from "./account.ts";
import { grokReader } from "./events.ts";

const FALLBACK_MODEL = "grok-build";

function deny(...tools: string[]): string[] {
  return repeated("--deny", tools);
}

function hasSandbox({ env, options }: Settings): boolean {
  return Boolean(options?.requireSandbox || Deno.build.os === "darwin" || findProgram("bwrap", env));
}

function modeOf(settings: Settings): Pick<Launch, "args" | "enforcedBy" | "warnings"> {
  const { access, options, session, resumeLast, sandboxFault, allowWrite = [] } = settings;
  const canSandbox = !sandboxFault && hasSandbox(settings);
  if (access === "full") return { args: ["--always-approve", "--sandbox", "off"], enforcedBy: null };
  if (settings.isEnclosed) {
    // A session refuses any sandbox but its first.
    const args = ["--always-approve", ...session || resumeLast ? [] : ["--sandbox", "off"]];
    return {
      args: [...args, ...access === "read" ? deny("Edit", "Write", "MCPTool") : []],
      enforcedBy: null,
    };
  }
  if (access === "read") {
    // The sandbox alone leaves /tmp writable, and a `--tools` list would drop X search.
    const mode = [
      // A session refuses any sandbox but its first. The deny rules hold under each.
      ...session || resumeLast ? [] : ["--sandbox", canSandbox ? "read-only" : "off"],
      ...["--permission-mode", options?.planMode ? "plan" : "dontAsk"],
    ];
    return { args: [...mode, ...deny("Bash", "Edit", "Write", "MCPTool")], enforcedBy: "Grok's deny rules" };
  }
  if (canSandbox) {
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
    ...fileToolsOnly("Grok", sandboxFault ?? "install bubblewrap"),
  };
}

/** xAI's Grok Build. */
export const grok: Agent = {
  key: "grok",
  title: "Grok Build",
  binary: "grok",
  install: "npm install -g @xai-official/grok",
  login: "grok login",
  homeVariable: "GROK_HOME",
  installDirs: [".grok/bin"],
  account: grokAccount,
  sandbox: {
    isUsed: (settings) => settings.access !== "full" && hasSandbox(settings),
    isOptional: ({ access, options }) => access === "read" || !options?.requireSandbox,
  },
  testedVersion: "1.0.41",
  capabilities: {
    model: modelRule(),
    effort: EFFORT_RULE,
    session: nameRule("._:/-"),
    maxTurns: true,
    readOnly: "deny rules and its sandbox",
    sandbox: "its own; else file tools only",
    knownHosts: true,
    usage: "tokens and cost",
  },
  footprint: grokFootprint,
  unpacksItself: true,
  options: {
    sandbox: modeOption({ workspace: "write", "read-only": "read", off: "full" }),
    planMode,
    requireSandbox,
    allMessages,
    /** Pass the model on even if the account is not offered it. */
    exactModel: { type: "boolean" },
    /** Leave its memory across sessions as the user has set it. */
    memory: { type: "boolean" },
  },

  locate: (path) => path ? { path, versionArgs: [["version"], ["--version"]] } : undefined,

  async prepare({ model, options }, ask) {
    if (options?.exactModel || !model) return {};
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
        ...option("--no-memory", !settings.options?.memory),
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

  reader: grokReader,
};
