import { type Environment, inspectCheckout } from "../../../mod.ts";
import { DelegateError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { labelled } from "../../../system/layout.ts";
import { quote } from "../../../system/text.ts";
import type { Call, Help, Reply } from "../command.ts";

export const help: Help = {
  usage: "[--json]",
  about: "Says what kind of checkout this is, whether git can write to it, whether this\n" +
    "is Codex's sandbox, and so how to finish a piece of work. It changes nothing.",
  example: "delegate env --json",
};

export const flags = {} satisfies FlagTable;

/** The way to land work from here: a word for programs, and the steps for a reader. */
function howToFinish({ checkout, codexSandbox }: Environment): { finish: string; advice: string } {
  if (!checkout) {
    return { finish: "report", advice: "Nothing can be committed here. List the files that you changed." };
  }
  const { branch, operation, gitWritable, codexWorktree } = checkout;
  if (operation) {
    return {
      finish: "resolve",
      advice: `A git ${operation} is under way. Unless it is your task, ask the user before you commit.`,
    };
  }
  if (codexWorktree && !branch) {
    return {
      finish: "hand_off",
      advice: `${gitWritable ? "Commit on the detached HEAD" : "Leave the changes uncommitted"}. ` +
        'Point the user to "Create branch" or "Hand off to local" in the Codex app, ' +
        "and suggest a branch name, a commit message and the PR text.",
    };
  }
  if (!gitWritable) {
    const steps = branch ? "commit" : "create a branch and commit";
    const suggestions = branch ? "a commit message" : "a branch name and a commit message";
    return {
      finish: codexSandbox ? "escalate" : "report",
      advice: codexSandbox
        ? `Ask for escalated permissions to ${steps}. Without them, leave the changes and suggest ${suggestions}.`
        : `Leave the changes uncommitted, and suggest ${suggestions}.`,
    };
  }
  return branch
    ? { finish: "commit", advice: `Commit on ${branch}.` }
    : { finish: "create_branch", advice: "Create a branch (git switch -c NAME), then commit." };
}

function describe({ checkout, reason, codexSandbox, networkDisabled }: Environment): [string, string][] {
  const sandbox: [string, string] = [
    "Sandbox",
    codexSandbox ? `Codex's, network ${networkDisabled ? "off" : "on"}` : "not in Codex's",
  ];
  if (!checkout) return [["Repository", `none (${reason})`], sandbox];
  const { root, linkedWorktree, codexWorktree, branch, gitWritable } = checkout;
  const owner = codexWorktree ? ", managed by the Codex app" : "";
  return [
    ["Repository", root],
    ["Worktree", linkedWorktree ? `linked${owner}; do not create another` : "not linked"],
    ["HEAD", branch ? `on branch ${branch}` : "detached"],
    ["Git metadata", gitWritable ? "writable" : "read-only"],
    sandbox,
  ];
}

/** Describes the current directory. Being outside git is an answer, not a failure. */
export async function run({ words, invocation }: Call): Promise<Reply> {
  if (words.length) {
    throw new DelegateError(
      `env takes no arguments, and got ${quote(words[0])}: run it in the directory itself`,
    );
  }
  const environment = await inspectCheckout(invocation);
  const { checkout, reason = null, ...sandbox } = environment;
  const ending = howToFinish(environment);
  return {
    value: {
      root: null,
      linkedWorktree: false,
      codexWorktree: false,
      branch: null,
      operation: null,
      gitWritable: false,
      ...checkout,
      detached: checkout?.branch === null,
      reason,
      ...sandbox,
      ...ending,
    },
    text: labelled([...describe(environment), ["To finish", ending.advice]]),
  };
}
