import { chooseSkills } from "../../../install/choose.ts";
import { installedSkills, readManifest } from "../../../install/manifest.ts";
import { loadPayload } from "../../../install/payload.ts";
import { planFiles } from "../../../install/plan.ts";
import { hasSkillFolder } from "../../../install/site.ts";
import { syncFiles } from "../../../install/sync.ts";
import type { FlagTable } from "../../../system/flags.ts";
import { describeReport, siteFlags, siteOf } from "./site.ts";
import type { Call, Help, Reply } from "../command.ts";

export const help: Help = {
  usage: "[SKILL...] [--dir REPO | --global] [--all] [--force]",
  about: "Writes skills into .claude/skills and .agents/skills, and upgrades those that\n" +
    "are there. Without names, it installs the skills that a CLI on PATH can serve.",
  example: "delegate install codex-delegate --dir ~/src/shop",
};

export const flags: FlagTable = {
  ...siteFlags,
  all: { help: "Install every skill" },
  force: { help: "Replace files that you edited or that Delegate did not write, keeping a backup" },
};

/** Installs or upgrades skills. Exits 1 if an edited file was left as it is. */
export async function run({ words, flags }: Call): Promise<Reply> {
  const site = siteOf(flags);
  const payload = await loadPayload();
  const manifest = readManifest(site);
  const known = Object.keys(payload.skills);
  const skills = chooseSkills(known, {
    named: words,
    all: Boolean(flags.all),
    installed: installedSkills(manifest),
    found: flags.force ? known.filter((skill) => hasSkillFolder(site, skill)) : [],
  });
  const report = await syncFiles(site, manifest, planFiles(site, skills, payload), {
    force: Boolean(flags.force),
  });
  const changed = report.written.length + report.removed.length > 0;
  const headline = `${changed ? "Installed" : "Nothing changed"} in ${site.root}: ${skills.join(", ")}`;
  return {
    value: { root: site.root, skills, ...report },
    text: describeReport(headline, report, "--force replaces it and keeps a backup"),
    exitCode: report.kept.length ? 1 : 0,
  };
}
