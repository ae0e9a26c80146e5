import { attempt } from "../system/errors.ts";
import { homeDir, makePrivateDir, readJson, stat } from "../system/files.ts";
import { isWindows, join, resolve } from "../system/path.ts";
import { askAtHome, variable } from "./shared/account.ts";
import {
  addDirFlag,
  addDirOptions,
  commonFields,
  fileToolsOnly,
  firstText,
  modelFlag,
  noteTool,
  objectsIn,
  option,
  readOnlyFlag,
  resumeFlags,
  sum,
  usageOf,
} from "./shared/common.ts";
import { classify, failure, unknownModel } from "./failures.ts";
import type { Agent, Launch, Settings } from "./types.ts";

const CHAT_TRIES = 3;
const CHAT_MS = 45_000;

interface Mode extends Pick<Launch, "args" | "enforcedBy" | "warnings"> {
  /** Tools to deny. With a list, even an empty one, the user's own approvals are set aside too. */
  deny?: string[];
}

function isForced({ access, relayFlags, dials }: Settings): boolean {
  return access !== "read" && !(relayFlags ?? dials)?.["no-force"];
}

function modeOf(settings: Settings): Mode {
  const { access, relayFlags, shell } = settings;
  const sandbox = option("--sandbox", relayFlags?.sandbox);
  if (access === "read") {
    const args = ["--mode", relayFlags ? "plan" : "ask", ...sandbox];
    return { args, deny: ["Shell(*)", "Write(**)"], enforcedBy: "Cursor's deny rules" };
  }
  // `--force` turns the sandbox off, whatever `--sandbox` says.
  if (relayFlags || access === "full") {
    return { args: [...option("--force", isForced(settings)), ...sandbox], enforcedBy: null };
  }
  if (shell !== false && !isWindows) {
    return { args: ["--sandbox", "enabled"], deny: [], enforcedBy: "Cursor's sandbox" };
  }
  const guarantee = fileToolsOnly("Cursor", "run this under WSL");
  return { args: [], deny: ["Shell(*)"], ...guarantee, ...shell === false && { warnings: [] } };
}

/** A path in the user's own config directory, found as Cursor finds it. */
function userPath(name: string): string {
  const [own, xdg] = ["CURSOR_CONFIG_DIR", "XDG_CONFIG_HOME"].map((key) => Deno.env.get(key)?.trim());
  return resolve(own || (xdg ? join(xdg, "cursor") : join(homeDir() ?? "/", ".cursor")), name);
}

/** Rules can only be given in a config directory, where Cursor also looks for its chats and its login. */
function linkUserState(home: string): void {
  attempt(() => makePrivateDir(userPath("chats")));
  for (const [name, type] of [["chats", "junction"], ["auth.json", "file"]] as const) {
    // A later round finds the links made.
    attempt(() => {
      makePrivateDir(home);
      if (stat(userPath(name))) Deno.symlinkSync(userPath(name), join(home, name), { type });
    });
  }
}

function configFile(deny: string[], web: boolean = false): string {
  const own = readJson(userPath("cli-config.json"));
  const permissions = { allow: [], deny: deny.concat(own?.permissions?.deny ?? []) };
  return JSON.stringify({
    version: 1,
    authInfo: own?.authInfo,
    editor: { vimMode: false },
    approvalMode: "allowlist",
    autoAcceptWebSearch: web,
    permissions,
  });
}

/** The Cursor CLI. */
export const cursor: Agent = {
  key: "cursor",
  title: "Cursor",
  binary: "cursor-agent",
  alias: { binary: "agent", version: /^\d{4}\.\d\d\.\d\d-\w+/ },
  install: "curl https://cursor.com/install -fsS | bash",
  login: "cursor-agent login",
  account: () => ({ credentials: [variable("CURSOR_API_KEY")], otherwise: askAtHome("status") }),
  flags: {
    model: modelFlag("@[],="),
    ...resumeFlags,
    "read-only": readOnlyFlag,
    "no-force": { help: "Refuse the commands that would need approval." },
    sandbox: {
      value: "MODE",
      allowed: ["enabled", "disabled"],
      help: "enabled or disabled. It holds only with --no-force.",
    },
    "add-dir": addDirFlag,
  },
  support: { readOnly: "deny rules", sandbox: "its own", usage: "tokens", ranVersion: null },
  mayStartAfresh: true,
  probeFirst: true,

  async prepare({ keepSession, session }, ask) {
    if (!keepSession || session) return {};
    for (let tries = 0; tries < CHAT_TRIES; tries++) {
      const id = (await ask(["create-chat"], CHAT_MS))?.trim().split("\n").at(-1)?.trim();
      if (id && /^\w[\w.:-]*$/.test(id)) return { newSession: id };
    }
    return failure(
      "session_not_found",
      "cursor-agent create-chat gave no chat id, so the run could not be resumed",
    );
  },

  launch(settings, { brief, privateDir }) {
    const { args, deny, ...guarantees } = modeOf(settings);
    const home = join(privateDir, "cursor");
    if (deny) linkUserState(home);
    return {
      args: [
        ...["--print", "--output-format", "stream-json", "--trust", ...args],
        ...option("--disable-project-configs", Boolean(deny) && !settings.relayFlags),
        ...option("--model", settings.model),
        ...option("--resume", settings.session ?? settings.newSession),
        ...option("--continue", settings.resumeLast),
        ...addDirOptions(settings),
      ],
      stdin: brief,
      ...(deny &&
        {
          env: { CURSOR_CONFIG_DIR: home },
          files: { [join(home, "cli-config.json")]: configFile(deny, settings.web) },
        }),
      ...guarantees,
    };
  },

  markers: { every: ['"result"', '"assistant"', '"system"'], activity: ['"tool_call"'] },

  read(event, transcript) {
    const { type, subtype, usage } = event;
    const { native } = transcript;
    transcript.sessionId = firstText(event.session_id, transcript.sessionId);
    if (type === "system" && subtype === "init") {
      transcript.model = firstText(event.model);
      native.permissionMode = firstText(event.permissionMode);
    } else if (type === "tool_call" && subtype === "started") {
      noteTool(transcript, Object.keys(event.tool_call ?? {})[0]);
    } else if (type === "assistant") {
      (native.texts ??= []).push(
        ...objectsIn(event.message?.content).flatMap((block) => firstText(block.text) ?? []),
      );
    } else if (type === "result") {
      transcript.finished = true;
      transcript.message = firstText(event.result);
      if (event.is_error === true) {
        transcript.failure = classify(transcript.message ?? "Cursor reported an error");
      }
    }
    if (!usage) return;
    native.usage = usage;
    const input = sum(usage.inputTokens, usage.cacheReadTokens, usage.cacheWriteTokens);
    transcript.usage = usageOf({ input, cached: usage.cacheReadTokens, output: usage.outputTokens });
  },

  conclude(transcript, { stderr }) {
    const texts: string[] = transcript.native.texts ?? [];
    // The result runs all messages together, which would bury a status header in mid-line.
    const glued = texts.length > 1 && transcript.message === texts.join("");
    if (glued || !transcript.message?.trim()) transcript.message = texts.join("\n\n").trim();
    const refused = /Cannot use this model: (\S+)\. Available models: (.*)/.exec(stderr);
    if (refused) transcript.failure = unknownModel(refused[1], refused[2].split(","));
  },

  relay: {
    timeout: "30m",
    statusName: "cursor_agent",
    fields: (view) => ({
      ...commonFields("cursor-agent", "cursorAgentVersion", view),
      force: isForced(view.settings),
      sandbox: view.flags.sandbox ?? null,
      resolvedModel: view.transcript.model ?? null,
      permissionMode: view.transcript.native.permissionMode ?? null,
    }),
  },
};
