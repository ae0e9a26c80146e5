// The policy, as settings for Claude Code's sandbox and as rules for its file tools.
import { variablesOf } from "../../confine/command.ts";
import type { Policy } from "../../confine/policy.ts";
import { asPosix, isInside } from "../../system/path.ts";
import { tryReadText, tryStat } from "../../system/readable.ts";
import { shellWord } from "../../system/text.ts";
import { treeDirs } from "../shared/project_dirs.ts";
import type { Settings } from "../types.ts";

/** The top of the work tree, which the CLI would open only from `cwd` down. */
export function topOf(settings: Settings): string {
  return treeDirs(settings).at(-1) ?? settings.cwd;
}

/** A rule for a path and all below it. Its pattern is gitignore's, from the root of the file system. */
export function pathRule(tool: "Read" | "Edit", path: string): string {
  return `${tool}(/${asPosix(path).replace(/[\\*?[\]]/g, "\\$&")}${tryStat(path)?.isDirectory ? "/**" : ""})`;
}

/** Those paths with none of the `exceptions` below them. To the CLI a denial is final, however deep the exception. */
function withNone(paths: string[], exceptions: string[]): string[] {
  return paths.filter((path) => !exceptions.some((other) => other !== path && isInside(path, other)));
}

/** The hidden paths that a rule can deny. The others lie outside the tree, where no file tool reads unless allowed to. */
export function whollyHidden({ hidden, readable }: Policy): string[] {
  return withNone(hidden, readable);
}

/** The rules that hold the file tools, which work outside the sandbox. */
export function fileToolDenials(policy: Policy, canEdit: boolean): string[] {
  return [
    ...whollyHidden(policy).map((path) => pathRule("Read", path)),
    ...canEdit ? withNone(policy.readOnly, policy.writable).map((path) => pathRule("Edit", path)) : [],
  ];
}

/** The keys of `sandbox` that the policy decides. */
export function sandboxSettings(policy: Policy, settings: Settings): object {
  const { writable, readOnly, hidden, readable, withheld, allowNet } = policy;
  const { access, allowRead = [] } = settings;
  return {
    filesystem: {
      disabled: false,
      allowWrite: writable,
      // It always opens its own directory.
      denyWrite: [
        ...new Set([...withNone(readOnly, writable), ...access === "read" ? [topOf(settings)] : []]),
      ],
      denyRead: hidden,
      // It hides some credentials of its own accord.
      allowRead: [...new Set([...readable, ...allowRead])],
    },
    credentials: { envVars: withheld.map((name) => ({ name, mode: "deny" })) },
    // On Linux a command has a loopback of its own anyway.
    network: { allowedDomains: allowNet, allowLocalBinding: true },
  };
}

/**
 * The script for CLAUDE_ENV_FILE, which runs before each command. The sandbox's own NO_PROXY would keep an allowed
 * host at a private address from the proxy, which is the only way to it.
 */
export function shellPrelude(policy: Policy, { env }: Settings): string {
  const exports = Object.entries(variablesOf(policy)).map(([name, value]) =>
    `export ${name}=${shellWord(value)}`
  );
  return [...env.CLAUDE_ENV_FILE ? [tryReadText(env.CLAUDE_ENV_FILE) ?? ""] : [], ...exports, ""].join("\n");
}

/** The files that it protects, even where they are missing. */
export const PLACEHOLDERS: string[] = [
  ...[
    ".bash_profile",
    ".bashrc",
    ".profile",
    ".zprofile",
    ".zshrc",
    ".gitconfig",
    ".gitmodules",
    ".idea",
    ".vscode",
  ],
  ...[
    ".mcp.json",
    ".ripgreprc",
    ".claude/agents",
    ".claude/commands",
    ".claude/hooks",
    ".claude/launch.json",
  ],
  ...[".claude/loop.md", ".claude/output-styles", ".claude/routines", ".claude/scheduled_tasks.json"],
  ...[".claude/settings.json", ".claude/settings.local.json", ".claude/skills", ".claude/workflows"],
];
