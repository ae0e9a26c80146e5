import type { Call, Help, Reply } from "../command.ts";
import { runFlags, settingsFrom } from "./flags.ts";
import { startFromFlags } from "./start.ts";

export const flags = runFlags;

export const help: Help = {
  usage: "[TEXT] [-] [OPTIONS]",
  about:
    "Runs a task on an agent CLI, and says whether it finished, what it changed and\nwhether the checks pass. The task is TEXT, --brief or stdin; - adds stdin to\nthe first two. Unless its type only reads, the worker may write.",
  example: 'delegate run "fix the failing test" --verify "npm test" --rounds 2',
};

/** `delegate run`. */
export function run(call: Call<typeof flags>): Promise<Reply> {
  return startFromFlags(settingsFrom(call.flags), call);
}
