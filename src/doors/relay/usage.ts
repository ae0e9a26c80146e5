import { describeFlags } from "../../system/flags.ts";
import { relayKeys } from "./choose.ts";
import { commonFlags } from "./flags.ts";
import type { RelayProfile } from "./profile.ts";

/** The text of `--help`. */
export async function usage(profile: RelayProfile | undefined): Promise<string> {
  const implementer = profile ? "" : " --implementer KEY";
  return `Usage: relay${implementer} [--brief FILE] [options]

Hands one brief to ${profile?.agent.title ?? "a coding-agent CLI"}, waits, and says what changed.
Writes result.json, and never commits.

${describeFlags({ ...commonFlags, ...profile?.flags })}
${profile ? "" : `\nEach CLI adds flags of its own. KEY is one of:\n  ${(await relayKeys()).join(", ")}\n`}
Example:
  relay${implementer && " --implementer claude"} --brief brief.md --cd ~/project --timeout 30m
`;
}
