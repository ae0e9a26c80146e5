import { type LaneListing, listLanes } from "../../../mod.ts";
import { printable } from "../../../system/text.ts";
import { atMost, type Call, type Help, type Reply } from "../command.ts";
import { contextIn, repoFlags } from "./shared.ts";

export const flags = repoFlags;

export const help: Help = {
  usage: "[list|check|set|remove|trust] [OPTIONS]",
  about:
    "Lists the lanes, which are named presets for --lane, and your own task types.\nEach of the other actions has its own --help.",
  example: "delegate lanes set review implementer=claude model=opus readOnly=true",
};

function entryLine(name: string, written: object, source: string): string {
  const settings = Object.entries(written).map(([key, value]) =>
    `${key}=${/^\S+$/.test(value) ? value : JSON.stringify(value)}`
  );
  return `${name} (${source})\n  ${settings.join(" ")}\n`;
}

/** Shows the lanes and the types, and says if the project's are not trusted. */
export function listingReply(listing: LaneListing): Reply {
  const { lanes, types, projectPath, projectPresent, projectTrusted } = listing;
  const lines = (entries: Record<string, { source: string }>, prefix: string): string =>
    Object.entries(entries).map(([name, { source, ...written }]) =>
      entryLine(
        prefix + name,
        written,
        source === "project" && !projectTrusted ? "project, not trusted" : source,
      )
    ).join("");
  const text = lines(lanes, "") + lines(types, "type ") ||
    `No lanes yet. Make one with:\n  ${help.example}\n`;
  const advice = projectPresent && !projectTrusted
    ? `\nRead ${projectPath}, then: delegate lanes trust\n`
    : "";
  return { value: listing, text: printable(text + advice) };
}

/** `delegate lanes`. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  atMost(Number(words[0] === "list"), words, "use list, check, set, remove or trust");
  return listingReply(await listLanes(contextIn(flags.cd, invocation)));
}
