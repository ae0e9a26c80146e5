import { type Env, homeDir } from "../system/context.ts";
import { join, resolve } from "../system/path.ts";
import { findProgram } from "../system/programs.ts";
import { tryStat } from "../system/readable.ts";
import type { Reader } from "./events.ts";
import { option } from "./shared/args.ts";
import { details, message, usageOf } from "./shared/make_event.ts";
import { modeOption, textOption } from "./shared/options.ts";
import { refuseProjectCommands } from "./shared/project_commands.ts";
import { nameRule } from "./shared/value_rules.ts";
import { firstNumber, firstText } from "./shared/values.ts";
import { homePath, merged, ownFolder, variablesIn } from "./shared/footprint.ts";
import type { Agent, Settings } from "./types.ts";

const WRITING_TOOLS = "Bash,Write,Edit,ApplyPatch,ExitPlanMode";

/** Where the desktop app keeps its CLI. On Linux it has no fixed place. */
function appBundles(env: Env): string[] {
  if (env.LOCALAPPDATA) return [join(env.LOCALAPPDATA, "Programs/ZCode/resources/glm/zcode.cjs")];
  return ["/", homeDir(env) ?? "/"].map((root) =>
    join(root, "Applications/ZCode.app/Contents/Resources/glm/zcode.cjs")
  );
}

/** The CLI's file, and what named it. */
function cliFile(settings: Settings): { source: string; path: string } | undefined {
  const { cwd, env } = settings;
  const [source, path] = Object.entries({
    flag: textOption(settings, "program"),
    env: env.ZCODE_CLI,
    path: findProgram("zcode", env),
    bundle: appBundles(env).find(tryStat),
  }).find(([, path]) => path) ?? [];
  return path ? { source: source!, path: resolve(cwd, path) } : undefined;
}

function reader(): Reader {
  return {
    namesOf: ({ type }) => [type],
    sessionFields: ["sessionId"],
    // A tool's output may have that word as a key, and the result is the last line.
    latest: {
      result({ response, usage, projection }) {
        const figures = {
          input: usage?.inputTokens,
          cached: usage?.cacheReadTokens,
          output: usage?.outputTokens,
        };
        return [
          details({ usage, contextWindow: firstNumber(projection?.contextWindow) }),
          message(firstText(response)?.trim()),
          { type: "usage", usage: usageOf(figures) },
          { type: "finished" },
        ];
      },
    },
  };
}

/** Z.ai's ZCode. */
export const zcode: Agent = {
  key: "zcode",
  title: "ZCode",
  binary: "zcode",

  install: "export ZCODE_CLI=<the ZCode app>/resources/glm/zcode.cjs",
  login: "zcode login",
  testedVersion: null,
  capabilities: {
    session: { allowed: /^sess_[A-Za-z0-9][\w.:-]*$/, rule: "must be an id such as sess_1a2b" },
    readOnly: "plan mode, with no writing tools",
    sandbox: null,
    usage: "tokens",
    // Its edit mode approves an edit wherever the file lies.
    alwaysHasShell: true,
  },

  footprint: (settings) => ({
    ...merged(
      ownFolder(homePath(settings, ".zcode"), "AGENTS.md skills/"),
      ownFolder(homePath(settings, ".zcode/cli"), "config.json plugins/"),
    ),
    variables: [
      "ZCODE_API_KEY",
      "ZAI_API_KEY",
      ...variablesIn(homePath(settings, ".zcode/cli"), "config.json"),
    ],
  }),
  options: {
    permissionMode: modeOption({ plan: "read", yolo: "write" }),
    disallowedTools: { type: "text", ...nameRule(" ,.:*()_/-") },
    /** The CLI's file, from the worker's directory. */
    program: { type: "text" },
  },

  locate(found, settings) {
    const file = cliFile(settings)?.path ?? found;
    if (!file) return undefined;
    // The app's CLI is a script for Node.
    const isScript = /\.[cm]?js$/.test(file) && tryStat(file);
    const path = findProgram(isScript ? "node" : file, settings.env);
    return path ? { path, args: isScript ? [file] : [] } : undefined;
  },

  check(settings) {
    if (settings.access === "read") {
      refuseProjectCommands("ZCode", settings, ["zcode.json", ".zcode/config.json"]);
    }
  },

  launch(settings, { briefPath }) {
    const reading = settings.access === "read";
    const mode = reading ? "plan" : "yolo";
    return {
      args: [
        ...["--cwd", settings.cwd, "--output-format", "stream-json", "--no-color", "--mode", mode],
        ...option("--disallowed-tools", reading && WRITING_TOOLS),
        ...option("--disallowed-tools", settings.options?.disallowedTools),
        ...option("--resume", settings.session),
        ...option("-c", settings.resumeLast),
        ...["--attach", briefPath, "--prompt", "Your task is in the attached file. Carry it out."],
      ],
      enforcedBy: reading ? "ZCode's plan mode" : null,
      details: { mode, cli: cliFile(settings) },
    };
  },

  reader,
};
