import { agentNamed, agentsWith, allAgents, withRelay } from "../../agents/load.ts";
import type { RelayAgent } from "../../agents/types.ts";
import { UserError } from "../../system/errors.ts";
import { describeFlags, type FlagTable } from "../../system/flags.ts";
import type { Invocation } from "../../system/invocation.ts";

/** The flags of every CLI's relay. */
export const commonFlags: FlagTable = {
  brief: { value: "FILE", help: "The task. Default: stdin." },
  cd: { value: "DIR", help: "The worker's directory. Default: the current one." },
  "out-dir": { value: "DIR", help: "Where result.json and the logs go. Default: a new temporary directory." },
  timeout: { value: "DUR", help: "Stop the worker after this long, such as 90s or 1h30m." },
  lane: { value: "NAME", help: "A named preset of these flags; see delegate lanes." },
  implementer: {
    value: "KEY",
    help: "The CLI to run. Default: the one whose skill folder holds this relay.",
  },
  help: { short: "-h", help: "Show this text." },
};

/** The CLI that `--implementer` names, or else the skill folder; undefined with neither. */
export async function chooseAgent({ args, script }: Invocation): Promise<RelayAgent | undefined> {
  const at = args.lastIndexOf("--implementer");
  if (at === args.length - 1 && at >= 0) throw new UserError("--implementer requires a value");
  const key = at >= 0 ? args[at + 1] : /([a-z]+)-delegate[\\/]+scripts[\\/]+[^\\/]+$/.exec(script)?.[1];
  const relayAgents = withRelay(await agentsWith(key));
  if (at >= 0) return agentNamed(relayAgents, key!, "--implementer");
  return key && Object.hasOwn(relayAgents, key) ? relayAgents[key] : undefined;
}

/** The values of `--implementer`. */
export async function relayKeys(): Promise<string[]> {
  return Object.keys(withRelay(await allAgents()));
}

/** The text of `--help`. */
export async function usage(agent: RelayAgent | undefined): Promise<string> {
  const implementer = agent ? "" : " --implementer KEY";
  return `Usage: relay${implementer} [--brief FILE] [options]

Hands one brief to ${agent?.title ?? "a coding-agent CLI"}, waits, and says what changed.
Writes result.json, and never commits.

${describeFlags({ ...commonFlags, ...agent?.flags })}
${agent ? "" : `\nEach CLI adds flags of its own. KEY is one of:\n  ${(await relayKeys()).join(", ")}\n`}
Example:
  relay${implementer && " --implementer claude"} --brief brief.md --cd ~/project --timeout 30m
`;
}
