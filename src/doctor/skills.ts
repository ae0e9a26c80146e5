import { hashContent, hashFile } from "../install/disk.ts";
import { installedSkills, type Manifest, readManifest } from "../install/manifest.ts";
import { loadPayload, type Payload } from "../install/payload.ts";
import { planFiles } from "../install/plan.ts";
import { findSite, LOCAL_DIR, locate, type Site } from "../install/site.ts";
import type { Context } from "../system/context.ts";
import { catching, isRefusal, messageOf } from "../system/errors.ts";
import { stat } from "../system/files.ts";
import { shellWord } from "../system/text.ts";
import type { Checked, Observation } from "./observation.ts";

/** The skills installed at one site. */
export interface SkillsState {
  root: string;
  global: boolean;
  skills: string[];
  /** `unknown` where this copy of Delegate carries no skills to compare with. */
  status: "none" | "current" | "outdated" | "damaged" | "unknown";
  /** Files that `install` would write, and files that the user has changed. */
  outdated: string[];
  edited: string[];
}

async function compare(
  site: Site,
  manifest: Manifest,
  payload: Payload,
): Promise<Pick<SkillsState, "outdated" | "edited">> {
  const skills = installedSkills(manifest).filter((name) => Object.hasOwn(payload.skills, name));
  const plan = planFiles(site, skills, payload);
  // A compiled Delegate and a bundle install different executables, and either kind is good.
  const deno = [...plan.keys(), ...manifest.keys()].find((path) => path.startsWith(`${LOCAL_DIR}/deno`));
  const sameKind = !deno || (plan.has(deno) && manifest.has(deno));
  const outdated = [...manifest].filter(([path, { local }]) =>
    local ? !stat(locate(site, path)) : !plan.has(path)
  )
    .map(([path]) => path);
  const edited: string[] = [];
  for (const [path, content] of plan) {
    // A fresh clone has no executables, and runs from the committed bundle.
    if (content.local && (!sameKind || !manifest.has(path) || path === deno)) continue;
    const found = await hashFile(locate(site, path));
    if (found === await hashContent(content)) continue;
    (found && found !== manifest.get(path)?.hash ? edited : outdated).push(path);
  }
  return { outdated: [...new Set(outdated)], edited };
}

function someOf(paths: string[]): string {
  return paths[0] + (paths.length > 1 ? ` and ${paths.length - 1} more` : "");
}

async function checkSite(
  site: Site,
  payload: () => Promise<Payload | undefined>,
): Promise<Checked<SkillsState>> {
  const state: SkillsState = { ...site, skills: [], status: "none", outdated: [], edited: [] };
  const findings: Observation[] = [];
  const siteFlag = site.global ? "--global" : `--dir ${shellWord(site.root)}`;
  try {
    const manifest = readManifest(site);
    state.skills = installedSkills(manifest);
    if (!state.skills.length) return { state, findings };
    const ours = await payload();
    if (!ours) return { state: { ...state, status: "unknown" }, findings };
    const { outdated, edited } = Object.assign(state, await compare(site, manifest, ours));
    state.status = outdated.length ? "outdated" : "current";
    // Naming one skill upgrades all that are there, and adds none.
    const install = `delegate install ${
      state.skills.find((name) => Object.hasOwn(ours.skills, name)) ?? "--all"
    } ${siteFlag}`;
    if (outdated.length) {
      const message = `The skills in ${site.root} differ from this Delegate's: ${someOf(outdated)}.`;
      findings.push({
        id: "skills.outdated",
        level: "problem",
        message,
        fix: "Installing any one of them updates them all:",
        lines: [install],
      });
    }
    if (edited.length) {
      findings.push({
        id: "skills.edited",
        level: "advice",
        message: `Edited by hand in ${site.root}, and so left out of updates: ${someOf(edited)}.`,
        fix: "Keep your edits, or restore every skill and get a backup of them:",
        lines: [`${install} --force`],
      });
    }
  } catch (error) {
    state.status = "damaged";
    const message = `The skills in ${site.root} cannot be checked.`;
    findings.push({ id: "skills.damaged", level: "problem", message, fix: messageOf(error) });
  }
  return { state, findings };
}

/** The caller's repository, and the home directory if there is one. */
export function sitesOf(context: Context): Site[] {
  const here = findSite({}, context);
  const home = catching(isRefusal, () => findSite({ global: true }, context));
  return !home ? [here] : here.root === home.root ? [home] : [here, home];
}

/** Whether the skills at each site are those that this Delegate would install. */
export async function checkSkills(context: Context): Promise<Checked<SkillsState>[]> {
  let payload: Promise<Payload | undefined> | undefined;
  const load = (): Promise<Payload | undefined> =>
    payload ??= loadPayload(context.env).catch((error) => {
      if (isRefusal(error)) return undefined;
      throw error;
    });
  const sites = sitesOf(context);
  const checked = await Promise.all(sites.map((site) => checkSite(site, load)));
  if (checked.every(({ state }) => state.status === "none")) {
    checked[0].findings.push({
      id: "skills.none",
      level: "advice",
      message: "No skills and no MCP server are installed, so no agent knows how to delegate.",
      fix: "Install either in this repository, or with --global for all:",
      lines: ["delegate install --mcp", "delegate install"],
    });
  }
  return checked;
}
