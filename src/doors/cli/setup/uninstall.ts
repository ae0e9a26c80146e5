import { installedSkills, readManifest } from "../../../install/manifest.ts";
import { skillOf } from "../../../install/site.ts";
import { syncFiles } from "../../../install/sync.ts";
import { UserError } from "../../../system/errors.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { quote } from "../../../system/text.ts";
import { describeReport, siteFlags, siteOf } from "./site.ts";
import type { Call, Help, Reply } from "../command.ts";

export const help: Help = {
  usage: "[SKILL...] [--dir REPO | --global]",
  about: "Removes what install wrote, for the named skills or for all. Files that you\nedited or added stay.",
  example: "delegate uninstall codex-delegate",
};

export const flags: FlagTable = siteFlags;

/** Removes skills, and with the last of them the files that they share. */
export async function run({ words, flags }: Call): Promise<Reply> {
  const site = siteOf(flags);
  const manifest = readManifest(site);
  const installed = installedSkills(manifest);
  const unknown = words.find((word) => !installed.includes(word));
  if (unknown !== undefined) {
    throw new UserError(
      `${quote(unknown)} is not installed in ${site.root}, which has: ${installed.join(", ") || "none"}`,
    );
  }
  const skills = installed.filter((skill) => !words.length || words.includes(skill));
  const spare = (path: string): boolean =>
    skills.length < installed.length && !skills.includes(skillOf(path) ?? "");
  const report = await syncFiles(site, manifest, new Map(), { spare });
  const headline = skills.length
    ? `Removed from ${site.root}: ${skills.join(", ")}`
    : `No skills are installed in ${site.root}`;
  return {
    value: { root: site.root, skills, ...report },
    text: describeReport(headline, report, "delete it yourself if you do not need it"),
  };
}
