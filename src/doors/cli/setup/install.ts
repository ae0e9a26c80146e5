import { installSkills } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { describeReport, siteFlags } from "./site.ts";

export const help: Help = {
  usage: "[SKILL...] [--dir REPO | --global] [--all] [--force]",
  about: "Writes skills into .claude/skills and .agents/skills, and upgrades those that\n" +
    "are there. Without names, it installs the skills that a CLI on PATH can serve.",
  example: "delegate install codex-delegate --dir ~/src/shop",
};

export const flags = {
  ...siteFlags,
  all: { help: "Install every skill" },
  force: { help: "Replace files that you edited or that Delegate did not write, keeping a backup" },
} satisfies FlagTable;

/** Installs or upgrades skills. Exits 1 if an edited file was left as it is. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const report = await installSkills(words, flags, invocation);
  const changed = report.written.length + report.removed.length > 0;
  const headline = `${changed ? "Installed" : "Nothing changed"} in ${report.root}: ${
    report.skills.join(", ")
  }`;
  return {
    value: report,
    text: describeReport(headline, report, "--force replaces it and keeps a backup"),
    exitCode: report.kept.length ? 1 : 0,
  };
}
