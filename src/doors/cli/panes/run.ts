import { allowFlags } from "../../../agents/shared/common.ts";
import { findCli } from "../../../agents/installed.ts";
import { checkSupport } from "../../../agents/support.ts";
import { agentNamed, agents } from "../../../agents/table.ts";
import type { Access } from "../../../agents/types.ts";
import { routeModel, splitEffort } from "../../../config/models.ts";
import { agreedAccess, allowances, defaultAccess, existingDirectory } from "../../../runs/access.ts";
import { checkDepth } from "../../../engine/worker/environment.ts";
import { type PaneAgent, runInPane } from "../../../panes/launch.ts";
import { taskTimeout } from "../../../panes/spawn.ts";
import { PaneError, tmuxProgram } from "../../../panes/tmux.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { printError } from "../../../system/stdio.ts";
import type { Call, Help, Reply } from "../command.ts";
import { timeoutFlag } from "./shared.ts";
import { withBrief } from "../runs/brief.ts";

const paneAgents = Object.fromEntries(
  Object.entries(agents).filter((entry): entry is [string, PaneAgent] => entry[1].interactive !== undefined),
);
const LEVELS: [string, Access][] = [["--read-only", "read"], ["--full-access", "full"]];

export const help: Help = {
  usage: "[TEXT] [OPTIONS]",
  about: "Starts a CLI in a pane beside yours, gives it the task, and prints the pane's id\n" +
    "and the session's directory. When the worker has finished, your pane gets\n" +
    "[AI_DONE] <dir> or [AI_FAILED] <dir>. The task is TEXT, --brief or stdin.",
  example: 'delegate pane run --agent codex "Add a test for the empty cart"',
};

export const flags: FlagTable = {
  agent: {
    value: "NAME",
    help: `${Object.keys(paneAgents).join(", ")} (default: the model's, else the first installed)`,
  },
  model: { value: "M[@EFFORT]", help: "The model (default: the CLI's own)" },
  cd: { value: "DIR", help: "Where the worker runs (default: here)" },
  brief: { value: "FILE", help: "Read the task from a file" },
  "read-only": { help: "Let the worker only read" },
  "full-access": { help: "Lift the sandbox. Only with the user's explicit consent" },
  ...allowFlags,
  timeout: timeoutFlag,
};

function chooseAgent(named?: string, model?: string): PaneAgent {
  const installed = Object.values(paneAgents).find(findCli)?.key ?? "claude";
  return agentNamed(paneAgents, named ?? (model ? routeModel(model).agent : installed), "agent for a pane");
}

/** Starts a worker in a pane. */
export async function run({ words, flags, invocation: { script } }: Call): Promise<Reply> {
  checkDepth();
  const { agent: named, model, cd = "." } = flags as Record<string, string | undefined>;
  const agent = chooseAgent(named, model);
  const access = agreedAccess(LEVELS.filter(([flag]) => flags[flag.slice(2)])) ?? defaultAccess();
  const { name, effort } = model ? splitEffort(model) : {} as Record<string, undefined>;
  const settings = {
    cwd: existingDirectory(cd, "--cd"),
    access,
    model: name,
    effort,
    ...allowances(access, flags),
  };
  const timeoutMs = taskTimeout(flags.timeout);
  tmuxProgram();
  const main = Deno.env.get("TMUX_PANE");
  if (!main) {
    throw new PaneError("TMUX_PANE is not set, so your own pane is unknown: run this in a tmux pane");
  }
  const text = words.filter((word) => word !== "-").join(" ");
  const { pane, dir, enforcedBy, warnings } = await withBrief(
    [...text ? [text] : [], ...words.filter((word) => word === "-")],
    flags,
    (task) => {
      checkSupport(agent, { ...settings, brief: task });
      return runInPane(agent, settings, task, { main, script, timeoutMs });
    },
  );
  for (const warning of warnings) printError(`warning: ${warning}\n`);
  return { value: { pane, dir, agent: agent.key, access, enforcedBy, warnings }, text: `${pane}\n${dir}\n` };
}
