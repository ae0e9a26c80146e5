import { get } from "../../../mod.ts";
import type { Call, Help, Reply } from "../command.ts";
import { settingsFrom, turnFlags } from "./flags.ts";
import { startFromFlags } from "./start.ts";

export const flags = turnFlags;

export const help: Help = {
  usage: "RUN [TEXT] [-] [OPTIONS]",
  about:
    "Sends more to a run's worker, in the same session and with the same settings.\nFull access must be asked for again.",
  example: 'delegate followup last "also update the changelog"',
};

/** `delegate followup`. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const [ref, ...words] = call.words;
  const { id } = await get(ref, call.invocation);
  return await startFromFlags({ ...settingsFrom(call.flags), follows: id }, { ...call, words });
}
