import { uninstallSkills, unregister } from "../../../mod.ts";
import type { Call, Help, Reply } from "../command.ts";
import { describeRegistration, describeReport, siteFlags } from "./site.ts";

export const help: Help = {
  usage: "[SKILL...] [--dir REPO | --global]",
  about: "Removes what install wrote, for the named skills or for all. Files that you\nedited or added stay.",
  example: "delegate uninstall codex-delegate",
};

export const flags = {
  ...siteFlags,
  mcp: { help: "Remove only the MCP server, and the skills that you name" },
};

/** Removes skills, and what was registered. */
export async function run(call: Call<typeof flags>): Promise<Reply> {
  const { words, flags, invocation } = call;
  const report = flags.mcp && !words.length ? undefined : await uninstallSkills(words, flags, invocation);
  const allow = words.length ? words.includes("delegate") : !flags.mcp;
  const registration = await unregister({ ...flags, mcp: flags.mcp || !words.length, allow }, invocation);
  const removed = describeRegistration(registration);
  if (!report) return { value: registration, text: removed || "The MCP server is not registered here.\n" };
  const { root, skills } = report;
  const headline = skills.length
    ? `Removed from ${root}: ${skills.join(", ")}`
    : `No skills are installed in ${root}`;
  return {
    value: { ...report, ...registration },
    text: describeReport(headline, report, "delete it yourself if you do not need it") + removed,
  };
}
