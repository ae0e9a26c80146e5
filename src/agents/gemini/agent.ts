import { option, plainPrompt } from "../shared/args.ts";
import { modelRule, SESSION_RULE } from "../shared/value_rules.ts";
import { geminiFootprint } from "./footprint.ts";
import type { Agent } from "../types.ts";
import { modeOf, trustingAdded } from "./access.ts";
import { geminiReader } from "./events.ts";

/** Google's Gemini CLI. */
export const gemini: Agent = {
  key: "gemini",
  title: "Gemini CLI",
  binary: "gemini",
  install: "npm install -g @google/gemini-cli",
  login: "gemini",
  homeVariable: "GEMINI_CLI_HOME",
  testedVersion: "0.72.0",
  capabilities: {
    model: modelRule(),
    session: SESSION_RULE,
    readOnly: "deny rules",
    sandbox: null,
    knownHosts: true,
    usage: "tokens",
  },
  footprint: geminiFootprint,

  launch(settings, { brief, privateDir }) {
    const { args, ...mode } = modeOf(settings, privateDir);
    return {
      args: [
        ...["--output-format", "stream-json", ...args],
        ...option("--model", settings.model),
        ...option("--resume", settings.resumeLast ? "latest" : settings.session),
      ],
      stdin: plainPrompt(brief),
      ...mode,
    };
  },

  interactive: {
    launch(settings) {
      const { args, ...mode } = modeOf(settings, settings.scratchDir!, settings.scratchDir);
      const { env, files } = trustingAdded(settings);
      return {
        ...mode,
        args: [...args, ...option("--model", settings.model)],
        env: { ...mode.env, ...env },
        files: { ...mode.files, ...files },
      };
    },
    ready: /Type your message/,
    failureIn(lines) {
      const last = lines.slice(lines.findLastIndex((line) => /^ ?[✕✦>] /.test(line))).join("\n");
      return /^✕ \[(API Error.*?)\]\s*$/ms.exec(last)?.[1].replace(/\s+/g, " ");
    },
  },

  reader: geminiReader,
};
