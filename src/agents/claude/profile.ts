// What holds Claude Code to an access level: its tools, its permission mode and its settings file.
import { isUnderCodexSandboxHelper } from "../../system/codex_sandbox.ts";
import { tempDir } from "../../system/context.ts";
import { isWindows } from "../../system/path.ts";
import { findProgram } from "../../system/programs.ts";
import { encode } from "../../system/text.ts";
import { fileToolsOnly } from "../shared/file_tools.ts";
import { fileToolDenials, pathRule, sandboxSettings, topOf } from "./sandbox.ts";
import { excludedCommands, type Rules } from "./settings.ts";
import type { Settings } from "../types.ts";

export const SHELL: string = isWindows ? "PowerShell" : "Bash";

/** The sandbox binds sockets in TMPDIR. Their names take 36 bytes, and a socket's whole path may have 103. */
const MAX_TEMP_BYTES = 67;
const WEB_TOOLS = ["WebSearch", "WebFetch"];
const DENIED_COMMANDS = [
  ...["commit", "push"].flatMap((verb) => [`git ${verb} *`, `git * ${verb} *`, `git * ${verb}`]),
  "claude *",
  "*claude-delegate*",
];

/** How Claude Code is run for one set of settings. */
export interface Profile {
  tools: string[];
  mode: string;
  sandboxed: boolean;
  enforcedBy: string | null;
  warnings?: string[];
}

/** What would give the worker a shell, if it can have none. */
function missingSandboxFix({ env, options, sandboxFault }: Settings): string | undefined {
  if (sandboxFault) return sandboxFault;
  if (Deno.uid() === 0 && isUnderCodexSandboxHelper()) return "as root, run this outside Codex's sandbox";
  if (isWindows) return "run this under WSL";
  // The CLI itself refuses to start without a sandbox that it is told to use.
  if (options?.requireSandbox || Deno.build.os === "darwin") return undefined;
  return ["bwrap", "socat"].every((name) => findProgram(name, env))
    ? undefined
    : "install bubblewrap and socat";
}

/** The profile for the settings' access level. */
export function profileOf(settings: Settings): Profile {
  const { access, web, options = {} } = settings;
  const reading = ["Read", "Glob", "Grep"];
  const editing = [...reading, "Edit", "Write"];
  if (access === "read") {
    const mode = options.planMode ? "plan" : "dontAsk";
    const sandboxed = !options.planMode && !isWindows && !missingSandboxFix(settings);
    return {
      tools: [...reading, ...sandboxed ? [SHELL] : [], ...web ? WEB_TOOLS : []],
      mode,
      sandboxed,
      enforcedBy: sandboxed ? "Claude Code's read-only sandbox" : "Claude Code with reading tools only",
    };
  }
  // The shell searches too, and each tool's description is paid for in every request.
  const tools = options.searchTools ? [...editing, SHELL] : ["Read", "Edit", "Write", SHELL];
  if (access === "full") {
    return {
      tools,
      mode: "bypassPermissions",
      sandboxed: Boolean(options.requireSandbox) && !isWindows,
      enforcedBy: null,
    };
  }
  const mode = "acceptEdits";
  const fix = missingSandboxFix(settings);
  if (fix) return { tools: editing, mode, sandboxed: false, ...fileToolsOnly("Claude Code", fix) };
  return { tools, mode, sandboxed: !isWindows, enforcedBy: isWindows ? null : "Claude Code's sandbox" };
}

/** Our own rules for tools. */
export function rulesOf({ tools, sandboxed }: Profile, settings: Settings): Rules {
  const { scratchDir, policy, allowRead = [], cwd } = settings;
  const top = topOf(settings);
  const readable = [
    ...scratchDir && sandboxed ? [scratchDir] : [],
    ...allowRead,
    ...top === cwd ? [] : [top],
  ];
  const allow = [
    ...WEB_TOOLS.filter((tool) => tools.includes(tool)),
    ...readable.map((path) => pathRule("Read", path)),
    // The sandbox is the limit. Left to judge, the CLI refuses loops, heredocs and `find -exec`.
    ...sandboxed && policy ? [SHELL] : [],
  ];
  const commands = [...DENIED_COMMANDS, ...sandboxed && policy ? excludedCommands(settings) : []];
  const deny = [
    ...tools.includes(SHELL) ? commands.map((command) => `${SHELL}(${command})`) : [],
    ...policy ? fileToolDenials(policy, tools.includes("Edit")) : [],
  ];
  return { deny, ...(allow.length && { allow }) };
}

/** The content of the file for `--settings`. */
export function settingsFile({ sandboxed }: Profile, settings: Settings, rules: Rules): string {
  const { access, allowNet = [], allowWrite = [], policy, scratchDir, cwd } = settings;
  const top = access === "write" && topOf(settings) !== cwd ? [topOf(settings)] : [];
  // The sandbox describes each added directory to the model, at 1.5 KB a request. A rule for reading is free.
  const directories = [...top, ...allowWrite, ...scratchDir && !sandboxed ? [scratchDir] : []];
  const temp = tempDir(settings.env);
  const sandbox = {
    enabled: true,
    failIfUnavailable: true,
    autoAllowBashIfSandboxed: true,
    allowUnsandboxedCommands: false,
    excludedCommands: [],
    filesystem: { disabled: false },
    ...(allowNet.length && { network: { allowedDomains: allowNet } }),
    ...(policy && sandboxSettings(policy, settings)),
    // Inside another sandbox it cannot mount a /proc of its own.
    ...(sandboxed && isUnderCodexSandboxHelper() && { enableWeakerNestedSandbox: true }),
  };
  const content = {
    disableClaudeAiConnectors: true,
    // Our prompt forbids commits, so the CLI's advice on making them is paid for in vain.
    ...(settings.structured && { includeGitInstructions: false }),
    permissions: {
      ...rules,
      ...(directories.length && { additionalDirectories: directories }),
    },
    ...(sandboxed && { sandbox }),
    ...(isWindows && { env: { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" } }),
    ...(sandboxed && encode(temp).length > MAX_TEMP_BYTES && { env: { TMPDIR: "/tmp" } }),
  };
  return JSON.stringify(content, null, 2);
}
