import { DelegateError } from "../../system/errors.ts";
import { option } from "../shared/args.ts";
import { isConfined } from "../shared/file_tools.ts";
import { allMessages, planMode, textOption } from "../shared/options.ts";
import { modelRule, nameRule, SESSION_RULE } from "../shared/value_rules.ts";
import { opencodeFootprint } from "./footprint.ts";
import type { Agent } from "../types.ts";
import { checkConfinement, confinement } from "./access.ts";
import { opencodeReader } from "./events.ts";

/** OpenCode. */
export const opencode: Agent = {
  key: "opencode",
  title: "OpenCode",
  binary: "opencode",
  install: "npm install -g opencode-ai",
  login: "opencode auth login",
  installDirs: [".opencode/bin"],
  testedVersion: "1.19.5",
  capabilities: {
    model: modelRule("@"),
    effort: nameRule("._:/-"),
    session: SESSION_RULE,
    readOnly: "deny rules",
    sandbox: null,
    knownHosts: true,
    usage: "tokens and cost",
  },
  footprint: opencodeFootprint,
  options: {
    planMode,
    allMessages,
    /** OpenCode's own agent, which brings its own permissions. */
    agent: { type: "text", ...nameRule("._:/ -"), access: { plan: "read" }, isGrant: true },
    /** Refuse a worker that has a shell what would need approval. */
    noAuto: { type: "boolean" },
    noPlugins: { type: "boolean" },
    /** Let it ask a model for the session's title. */
    autoTitle: { type: "boolean" },
  },

  check: checkConfinement,

  launch(settings, { brief }) {
    const { access, options = {} } = settings;
    const agent = textOption(settings, "agent") ?? (options.planMode && access === "read" ? "plan" : "build");
    return {
      args: [
        ...["run", "--format", "json"],
        ...option("--pure", options.noPlugins),
        ...option("--session", settings.session),
        ...option("--continue", settings.resumeLast),
        ...["--agent", agent],
        ...option("--model", settings.model),
        ...option("--variant", settings.effort),
        ...option("--auto", (settings.isEnclosed || !isConfined(settings)) && !options.noAuto),
        ...options.autoTitle ? [] : ["--title", "Delegated task"],
      ],
      stdin: brief,
      details: { agent },
      ...confinement(settings, agent),
    };
  },

  interactive: {
    launch(settings) {
      if (settings.effort) throw new DelegateError("OpenCode's interface takes no effort: drop the @ suffix");
      return {
        args: [
          "--agent",
          "build",
          ...option("--model", settings.model),
          ...option("--auto", !isConfined(settings)),
        ],
        ...confinement(settings, "build", true),
      };
    },
    ready: /Ask anything/,
  },

  reader: opencodeReader,
};
