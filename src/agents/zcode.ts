import { findProgram, homeDir, stat } from "../system/files.ts";
import { join, resolve } from "../system/path.ts";
import {
  commonFields,
  firstNumber,
  firstText,
  nameFlag,
  option,
  readOnlyFlag,
  resumeFlags,
  usageOf,
} from "./shared/common.ts";
import { refuseProjectCommands } from "./shared/project_commands.ts";
import type { Agent, Settings } from "./types.ts";

const WRITING_TOOLS = "Bash,Write,Edit,ApplyPatch,ExitPlanMode";

/** Where the desktop app keeps its CLI. On Linux it has no fixed place. */
function appBundles(): string[] {
  const local = Deno.env.get("LOCALAPPDATA");
  if (local) return [join(local, "Programs/ZCode/resources/glm/zcode.cjs")];
  return ["/", homeDir() ?? "/"].map((root) =>
    join(root, "Applications/ZCode.app/Contents/Resources/glm/zcode.cjs")
  );
}

/** The CLI's file, and what named it. */
function locate({ relayFlags }: Settings): { source: string; path: string } | undefined {
  const [source, path] = Object.entries({
    flag: relayFlags?.["zcode-path"] as string | undefined,
    env: Deno.env.get("ZCODE_CLI"),
    path: findProgram("zcode"),
    bundle: appBundles().find((path) => stat(path)),
  }).find(([, path]) => path) ?? [];
  return path ? { source: source!, path: resolve(path) } : undefined;
}

/** The app's CLI is a script for Node. */
function scriptArgs(settings: Settings): string[] {
  const { path = "" } = locate(settings) ?? {};
  return /\.[cm]?js$/.test(path) && stat(path) ? [path] : [];
}

const modeOf = ({ access }: Settings): string => access === "read" ? "plan" : "yolo";

/** Z.ai's ZCode. */
export const zcode: Agent = {
  key: "zcode",
  title: "ZCode",
  binary: "zcode",
  chosenBinary: (settings) => scriptArgs(settings).length ? "node" : locate(settings)?.path,
  scriptArgs,
  install: "export ZCODE_CLI=<the ZCode app>/resources/glm/zcode.cjs",
  login: "zcode login",
  flags: {
    ...resumeFlags,
    session: {
      ...resumeFlags.session,
      allowed: /^sess_[A-Za-z0-9][\w.:-]*$/,
      rule: "must be an id such as sess_1a2b",
    },
    "read-only": readOnlyFlag,
    mode: {
      value: "MODE",
      allowed: ["plan", "yolo"],
      access: { plan: "read", yolo: "write" },
      help: "yolo (default) or plan (read only).",
    },
    "disallowed-tools": nameFlag(
      "LIST",
      " ,.:*()_/-",
      "Keep these tools from the worker, such as Write,Bash.",
    ),
    "zcode-path": { value: "FILE", help: "The CLI. Default: $ZCODE_CLI, then PATH, then the desktop app." },
  },
  support: { readOnly: "plan mode, with no writing tools", sandbox: null, usage: "tokens", ranVersion: null },
  // Its edit mode approves an edit wherever the file lies.
  alwaysHasShell: true,
  probeFirst: true,

  check({ access, cwd }) {
    if (access === "read") refuseProjectCommands("ZCode", cwd, ["zcode.json", ".zcode/config.json"]);
  },

  launch(settings, { briefPath }) {
    const reading = settings.access === "read";
    return {
      args: [
        ...scriptArgs(settings),
        ...[
          "--cwd",
          settings.cwd,
          "--output-format",
          "stream-json",
          "--no-color",
          "--mode",
          modeOf(settings),
        ],
        ...option("--disallowed-tools", reading && WRITING_TOOLS),
        ...option("--disallowed-tools", settings.relayFlags?.["disallowed-tools"]),
        ...option("--resume", settings.session),
        ...option("-c", settings.resumeLast),
        ...["--attach", briefPath, "--prompt", "Your task is in the attached file. Carry it out."],
      ],
      enforcedBy: reading ? "ZCode's plan mode" : null,
    };
  },

  markers: { every: ['"projection"'], last: ['"sessionId"'] },

  read({ type, sessionId, response, usage, projection }, transcript) {
    transcript.sessionId = firstText(sessionId, transcript.sessionId);
    if (type !== "result") return;
    transcript.finished = true;
    transcript.message = firstText(response)?.trim();
    transcript.usage = usageOf({
      input: usage?.inputTokens,
      cached: usage?.cacheReadTokens,
      output: usage?.outputTokens,
    });
    Object.assign(transcript.native, { usage, contextWindow: firstNumber(projection?.contextWindow) });
  },

  relay: {
    fields: (view) => ({
      ...commonFields("zcode", "zcodeVersion", view),
      mode: modeOf(view.settings),
      disallowedTools: view.flags["disallowed-tools"] ?? null,
      session: view.flags.session ?? null,
      zcodeSource: locate(view.settings)?.source ?? null,
      zcodePath: locate(view.settings)?.path ?? null,
      contextWindow: view.transcript.native.contextWindow ?? null,
      outputPath: join(view.dir, "events.jsonl"),
      readOnlyViolation: null,
    }),
  },
};
