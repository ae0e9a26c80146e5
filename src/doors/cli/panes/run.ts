import { callerPane, resolve, runInPane, taskTimeout } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { printError } from "../../../system/stdio.ts";
import type { Call, Help, Reply } from "../command.ts";
import { withBrief } from "../runs/brief.ts";
import { allowFlags, askedAccess, grantsFrom } from "../runs/flags.ts";
import { timeoutFlag } from "./shared.ts";

export const help: Help = {
  usage: "[TEXT] [OPTIONS]",
  about: "Starts a CLI in a pane beside yours, gives it the task, and prints the pane's id\n" +
    "and the session's directory. When the worker has finished, your pane gets\n" +
    "[AI_DONE] <dir> or [AI_FAILED] <dir>. The task is TEXT, --brief or stdin.",
  example: 'delegate pane run --agent codex "Add a test for the empty cart"',
};

export const flags = {
  agent: { value: "NAME", help: "The CLI (default: the model's, else the first installed that has a pane)" },
  model: {
    value: "[A:]M[@E]",
    help: "The model, with its CLI and its effort if needed (default: the CLI's own)",
  },
  cd: { value: "DIR", help: "Where the worker runs (default: here)" },
  brief: { value: "FILE", help: "Read the task from a file" },
  "read-only": { help: "Let the worker only read" },
  "full-access": { help: "Lift the sandbox. Only with the user's explicit consent" },
  ...allowFlags,
  timeout: timeoutFlag,
} satisfies FlagTable;

/** Starts a worker in a pane. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const settings = await resolve({
    interactive: true,
    plain: true,
    cwd: flags.cd,
    agent: flags.agent,
    model: flags.model,
    access: askedAccess(flags),
    ...grantsFrom(flags),
  }, invocation);
  const { env, script } = invocation;
  const options = { timeoutMs: taskTimeout(flags.timeout, env), main: callerPane(env), script };
  const text = words.filter((word) => word !== "-").join(" ");
  const { pane, dir, agent, enforcedBy, warnings } = await withBrief(
    [...text ? [text] : [], ...words.filter((word) => word === "-")],
    flags.brief,
    (task) => runInPane({ ...settings, task }, options, invocation),
  );
  for (const warning of warnings) printError(`warning: ${warning}\n`);
  return {
    value: { pane, dir, agent, access: settings.access, enforcedBy, warnings },
    text: `${pane}\n${dir}\n`,
  };
}
