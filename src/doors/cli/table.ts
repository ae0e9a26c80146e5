import type { Command } from "./command.ts";

/**
 * Every command: its line in `delegate --help`, and its module, which is imported only when it runs.
 * A name may be two words, as in "pane spawn".
 */
export const commands: Record<string, [summary: string, load: () => Promise<Command>]> = {
  run: ["Run a task, and say what it changed", () => import("./runs/run.ts")],
  followup: ["Send more to a run's worker", () => import("./runs/followup.ts")],
  steer: ["Give a live run's worker a message", () => import("./runs/steer.ts")],
  batch: ["Run a file of tasks, and combine their changes", () => import("./batch/batch.ts")],
  pane: ["Run a worker in a tmux pane that you can watch", () => import("./panes/overview.ts")],
  "pane run": ["Start a CLI in a pane, and give it a task", () => import("./panes/run.ts")],
  "pane result": ["Print what a pane's worker reported", () => import("./panes/result.ts")],
  "pane list": ["List the pane sessions", () => import("./panes/list.ts")],
  "pane close": ["End a session's pane and watcher", () => import("./panes/close.ts")],
  "pane spawn": ["Open a pane and start its watcher", () => import("./panes/spawn.ts")],
  "pane send": ["Submit one message to a pane", () => import("./panes/send.ts")],
  "pane wait-ready": ["Wait for a keyword in a pane", () => import("./panes/wait_ready.ts")],
  "pane read": ["Print a pane's text", () => import("./panes/read.ts")],
  "pane watch": ["Tell the main pane when a task has ended", () => import("./panes/watch.ts")],
  status: ["List recent runs, or show one", () => import("./runs/status.ts")],
  wait: ["Wait for runs to end", () => import("./runs/wait.ts")],
  logs: ["Show what a worker said and did", () => import("./runs/logs.ts")],
  show: ["Print a report, or a section of it", () => import("./runs/show.ts")],
  cancel: ["Stop a run", () => import("./runs/cancel.ts")],
  diff: ["Show what a run changed, as a patch", () => import("./changes/diff.ts")],
  review: ["Have a change reviewed, by one vendor or several", () => import("./runs/review.ts")],
  verify: ["Run a run's checks again, with no worker", () => import("./runs/verify.ts")],
  apply: ["Bring a run's changes into the checkout", () => import("./changes/apply.ts")],
  undo: ["Take a run's changes back", () => import("./changes/undo.ts")],
  init: ["Find this project's checks, and make them its defaults", () => import("./setup/init.ts")],
  install: ["Write the skills into a repository or your home", () => import("./setup/install.ts")],
  uninstall: ["Remove what install wrote", () => import("./setup/uninstall.ts")],
  mcp: ["Serve these commands to an agent, over MCP", () => import("../mcp/command.ts")],
  lanes: ["List, check, set and trust named presets", () => import("./lanes/list.ts")],
  "lanes check": ["Check a config file", () => import("./lanes/check.ts")],
  "lanes set": ["Make or change a lane", () => import("./lanes/set.ts")],
  "lanes remove": ["Remove a lane", () => import("./lanes/remove.ts")],
  "lanes trust": ["Trust this repository's config", () => import("./lanes/trust.ts")],
  _config: ["", () => import("./lanes/script.ts")],
  completions: ["Print completions for bash, zsh or fish", () => import("./setup/completions.ts")],
  usage: ["Add up tokens and cost", () => import("./runs/usage.ts")],
  clean: ["Remove the files of finished runs", () => import("./changes/clean.ts")],
  doctor: ["Check the CLIs, logins and skills, and say what to fix", () => import("./setup/doctor.ts")],
  env: ["Say what kind of checkout this is, and how to finish", () => import("./setup/env.ts")],
  _run: ["", () => import("./runs/supervise.ts")],
};

/** The commands that are for users. The others have no summary. */
export function listedCommands(): [string, (typeof commands)[string]][] {
  return Object.entries(commands).filter(([, [summary]]) => summary);
}

/** The heading that `--help` puts above a command, and those that follow it. */
export const HEADINGS: Record<string, string> = {
  run: "Hand over work",
  status: "Follow it",
  diff: "Judge and land it",
  init: "Set up",
  usage: "Look after it",
};
