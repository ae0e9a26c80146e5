import type { Command } from "./main_command.ts";

/**
 * Every command: its line in `delegate --help`, and its module, which is imported only when it runs.
 * A name may be two words, as in "pane spawn".
 */
export const commands: Record<string, [summary: string, load: () => Promise<Command>]> = {
  run: ["Run a task, and say what it changed", () => import("./run.ts")],
  followup: ["Send more to a run's worker", () => import("./followup.ts")],
  status: ["List recent runs, or show one", () => import("./status.ts")],
  wait: ["Wait for runs to end", () => import("./wait.ts")],
  logs: ["Show what a worker said and did", () => import("./logs.ts")],
  show: ["Print a report, or a section of it", () => import("./show.ts")],
  cancel: ["Stop a run", () => import("./cancel.ts")],
  diff: ["Show what a run changed, as a patch", () => import("./diff.ts")],
  apply: ["Bring a run's changes into the checkout", () => import("./apply.ts")],
  undo: ["Take a run's changes back", () => import("./undo.ts")],
  batch: ["Run a file of tasks, and combine their changes", () => import("./batch.ts")],
  usage: ["Add up tokens and cost", () => import("./usage.ts")],
  clean: ["Remove the files of finished runs", () => import("./clean.ts")],
  lanes: ["List, check, set and trust named presets", () => import("./lanes.ts")],
  "lanes check": ["Check a config file", () => import("./lanes_check.ts")],
  "lanes set": ["Make or change a lane", () => import("./lanes_set.ts")],
  "lanes remove": ["Remove a lane", () => import("./lanes_remove.ts")],
  "lanes trust": ["Trust this repository's config", () => import("./lanes_trust.ts")],
  _config: ["", () => import("./lanes_script.ts")],
  doctor: ["Check the CLIs, logins and skills, and say what to fix", () => import("./doctor.ts")],
  env: ["Say what kind of checkout this is, and how to finish", () => import("./env.ts")],
  pane: ["Run a worker in a tmux pane that you can watch", () => import("./pane_overview.ts")],
  "pane run": ["Start a CLI in a pane, and give it a task", () => import("./pane_run.ts")],
  "pane result": ["Print what a pane's worker reported", () => import("./pane_result.ts")],
  "pane list": ["List the pane sessions", () => import("./pane_list.ts")],
  "pane close": ["End a session's pane and watcher", () => import("./pane_close.ts")],
  "pane spawn": ["Open a pane and start its watcher", () => import("./pane_spawn.ts")],
  "pane send": ["Submit one message to a pane", () => import("./pane_send.ts")],
  "pane wait-ready": ["Wait for a keyword in a pane", () => import("./pane_wait_ready.ts")],
  "pane read": ["Print a pane's text", () => import("./pane_read.ts")],
  "pane watch": ["Tell the main pane when a task has ended", () => import("./pane_watch.ts")],
  install: ["Write the skills into a repository or your home", () => import("./install.ts")],
  uninstall: ["Remove what install wrote", () => import("./uninstall.ts")],
  completions: ["Print completions for bash, zsh or fish", () => import("./completions.ts")],
  _run: ["", () => import("./supervise_run.ts")],
};

/** The commands that are for users. The others have no summary. */
export function listedCommands(): [string, (typeof commands)[string]][] {
  return Object.entries(commands).filter(([, [summary]]) => summary);
}
