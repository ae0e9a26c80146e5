import type { Call, Help, Reply } from "../command.ts";
import { withBrief } from "./brief.ts";
import { settingsFrom } from "../../../runs/resolve.ts";
import { start } from "./start.ts";

export { runFlags as flags } from "../../../runs/resolve.ts";

export const help: Help = {
  usage: "[TEXT] [-] [OPTIONS]",
  about:
    "Runs a task on an agent CLI, and says whether it finished, what it changed and\nwhether the checks pass. The task is TEXT, --brief or stdin; - adds stdin to\nthe first two. Unless its type only reads, the worker may write.",
  example: 'delegate run "fix the failing test" --verify "npm test" --rounds 2',
};

/** `delegate run`. */
export async function run(call: Call): Promise<Reply> {
  const settings = await settingsFrom(call.flags);
  return await withBrief(call.words, call.flags, (brief) => start({ settings, brief }, call));
}
