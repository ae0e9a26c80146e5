import type { Call, Help, Reply } from "./main_command.ts";
import { briefFrom, settingsFrom } from "./runs/settings.ts";
import { start } from "./runs/start.ts";

export { runFlags as flags } from "./runs/settings.ts";

export const help: Help = {
  usage: "[TEXT] [OPTIONS]",
  about:
    "Runs a task on an agent CLI, and says whether it finished, what it changed and\nwhether the checks pass. The task is TEXT, --brief or stdin. Unless its type\nonly reads, the worker may write.",
  example: 'delegate run "fix the failing test" --verify "npm test" --rounds 2',
};

/** `delegate run`. */
export async function run(call: Call): Promise<Reply> {
  const settings = await settingsFrom(call.flags);
  return await start({ settings, brief: briefFrom(call.words, call.flags) }, call);
}
