import { installSkills, register } from "../../../mod.ts";
import type { FlagTable } from "../../../system/flags.ts";
import type { Call, Help, Reply } from "../command.ts";
import { describeRegistration, describeReport, siteFlags } from "./site.ts";

export const help: Help = {
  usage: "[SKILL...] [--dir REPO | --global] [OPTIONS]",
  about: "Writes skills into .claude/skills and .agents/skills, and upgrades those that\n" +
    "are there. Without names, it installs the skills that a CLI on PATH can serve.\n" +
    "With --mcp it installs only the skills that you name.",
  example: "delegate install codex-delegate --dir ~/src/shop",
};

export const flags = {
  ...siteFlags,
  mcp: { help: "Register the MCP server with Claude Code and Codex, and approve its tools" },
  allow: { help: "Let Claude Code run the delegate skill's commands unasked" },
  all: { help: "Install every skill" },
  force: { help: "Replace files that you edited or that Delegate did not write, keeping a backup" },
} satisfies FlagTable;

/** Installs or upgrades skills. Exits 1 if an edited file was left as it is. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const registration = await register(flags, invocation);
  const registered = describeRegistration(registration);
  if (flags.mcp && !words.length && !flags.all && !flags.allow) {
    return {
      value: registration,
      text: `${registered}The MCP server is registered, for an agent's next session.\n`,
    };
  }
  const report = await installSkills(words, flags, invocation);
  const changed = report.written.length + report.removed.length > 0;
  const headline = `${changed ? "Installed" : "Nothing changed"} in ${report.root}: ${
    report.skills.join(", ")
  }`;
  return {
    value: { ...report, ...registration },
    text: describeReport(headline, report, "--force replaces it and keeps a backup") + registered,
    exitCode: report.kept.length ? 1 : 0,
  };
}
