import { uninstallSkills } from "../../../mod.ts";
import type { Call, Help, Reply } from "../command.ts";
import { describeReport, siteFlags } from "./site.ts";

export const help: Help = {
  usage: "[SKILL...] [--dir REPO | --global]",
  about: "Removes what install wrote, for the named skills or for all. Files that you\nedited or added stay.",
  example: "delegate uninstall codex-delegate",
};

export const flags = siteFlags;

/** Removes skills. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const report = await uninstallSkills(words, flags, invocation);
  const { root, skills } = report;
  const headline = skills.length
    ? `Removed from ${root}: ${skills.join(", ")}`
    : `No skills are installed in ${root}`;
  return {
    value: report,
    text: describeReport(headline, report, "delete it yourself if you do not need it"),
  };
}
