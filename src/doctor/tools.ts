import { findCli, isBefore } from "../agents/installed.ts";
import { usualAgents } from "../agents/load.ts";
import { NAMESPACES_FIX, namespaceTrial } from "../confine/trial.ts";
import { callerSandbox } from "../system/caller_sandbox.ts";
import { isNetworkDisabled } from "../system/codex_sandbox.ts";
import type { Env } from "../system/context.ts";
import { findProgram } from "../system/programs.ts";
import { oneLine } from "../system/text.ts";
import type { Checked, Observation } from "./observation.ts";
import { type Prober, versionIn } from "./prober.ts";

/** A system program that Delegate or a worker's sandbox uses. */
export interface ToolState {
  name: string;
  /** Null if it is not installed. */
  path: string | null;
  version: string | null;
}

interface Tool {
  name: string;
  package?: string;
  versionFlag: string;
  level: Observation["level"];
  /** What is lost without it. */
  loss: string;
}

/** The first git to read GIT_CONFIG_COUNT, which carries the push guard. */
const OLDEST_GIT = "2.31";

function toolsHere(env: Env): Tool[] {
  const sandbox = {
    level: findCli(usualAgents.claude, env) ? "problem" : "advice",
    loss: "Claude Code has no sandbox and its workers get no shell",
  } as const;
  return [
    { name: "git", versionFlag: "--version", level: "problem", loss: "no run can say what it changed" },
    { name: "tmux", versionFlag: "-V", level: "advice", loss: "no worker can run in a pane" },
    ...Deno.build.os !== "linux" ? [] : [
      { name: "bwrap", package: "bubblewrap", versionFlag: "--version", ...sandbox },
      { name: "socat", versionFlag: "-V", ...sandbox },
    ],
  ];
}

function installCommand(name: string, env: Env): string {
  if (Deno.build.os === "darwin") return `brew install ${name}`;
  if (Deno.build.os === "windows") return name === "git" ? "winget install Git.Git" : "wsl --install";
  const managers = ["apt-get install", "dnf install", "pacman -S", "zypper install", "apk add"];
  return `sudo ${managers.find((line) => findProgram(line.split(" ")[0], env)) ?? managers[0]} ${name}`;
}

/** Bubblewrap is often installed where the kernel or a container forbids its namespaces. */
async function checkNamespaces(prober: Prober, { level, loss }: Tool): Promise<Observation[]> {
  const { env } = prober.context;
  if (callerSandbox(env)) return [];
  const { path, args } = namespaceTrial(env)!;
  const { error, stderr } = await prober.ask({ path }, args);
  return !error ? [] : [{
    id: "bwrap.namespaces",
    level,
    message: `bwrap cannot make a sandbox here (${oneLine(stderr, 200) || error}), so ${loss}.`,
    fix: `To mend that, ${NAMESPACES_FIX}.`,
  }];
}

async function checkTool(prober: Prober, tool: Tool): Promise<Checked<ToolState>> {
  const { name, level, loss } = tool;
  const { env } = prober.context;
  const path = findProgram(name, env) ?? null;
  const answer = path ? await prober.ask({ path }, [tool.versionFlag]) : undefined;
  const version = answer ? versionIn(answer) : null;
  const state = { name, path, version };
  const lacking = (message: string, fix: string): Checked<ToolState> => ({
    state,
    findings: [{ id: name, level, message, fix, lines: [installCommand(tool.package ?? name, env)] }],
  });
  if (!path) return lacking(`${name} is not on PATH, so ${loss}.`, "Install it:");
  if (answer?.error) return lacking(`${path} ${answer.error}, so ${loss}.`, "Install it again:");
  if (name === "git" && version && isBefore(version, OLDEST_GIT)) {
    return lacking(`git ${version} is too old to stop a worker's push.`, `Install ${OLDEST_GIT} or later:`);
  }
  return { state, findings: name === "bwrap" ? await checkNamespaces(prober, tool) : [] };
}

/** Git, tmux and the sandbox's programs. */
export function checkTools(prober: Prober): Promise<Checked<ToolState>[]> {
  return Promise.all(toolsHere(prober.context.env).map((tool) => checkTool(prober, tool)));
}

/** Whether the caller's own sandbox cuts every worker off from its model. */
export function checkCallerSandbox(env: Env): Observation[] {
  const sandbox = callerSandbox(env);
  const id = isNetworkDisabled(env) ? "codex.sandbox" : env.SANDBOX_RUNTIME && "claude.sandbox";
  return !sandbox || !id ? [] : [{
    id,
    level: "problem",
    message: `This is ${sandbox.name}, where a worker cannot reach its model.`,
    fix: `For each run, ${sandbox.fix}.`,
  }];
}
