import { isWindows, relative } from "../system/path.ts";
import { MCP_SDK_FILE, selfForm } from "../system/self.ts";
import { markerFiles } from "./markers.ts";
import type { Content } from "./disk.ts";
import { launcherText } from "./launcher.ts";
import type { Payload } from "./payload.ts";
import { scriptsOf } from "./scripts.ts";
import { committedScripts } from "./shims.ts";
import { LOCAL_DIR, realDir, SHARED_DIR, type Site, SKILL_DIRS } from "./site.ts";

/** The files that a site should have, by their paths in it. Git ignores the local ones. */
export type Plan = Map<string, Content & { local?: boolean }>;

const EXE = isWindows ? ".exe" : "";

function planShared(plan: Plan, { bundles }: Payload): void {
  for (const name of [MCP_SDK_FILE, "delegate.mjs"]) {
    plan.set(`${SHARED_DIR}/${name}`, { text: bundles[name] });
  }
  for (const [name, text] of Object.entries(markerFiles(true, "* text eol=lf\n*.mjs -diff\n"))) {
    plan.set(`${SHARED_DIR}/${name}`, { text });
  }
  plan.set(`${LOCAL_DIR}/.gitignore`, { text: "*\n", local: true });
  if (selfForm() === "compiled") return;
  // Our Deno may live in npx's cache or a node_modules, which will not last. A hard link to it would let
  // a worker that can write this tree change a program outside it.
  plan.set(`${LOCAL_DIR}/deno${EXE}`, { program: Deno.execPath(), local: true });
  for (const [name, text] of Object.entries(bundles)) plan.set(`${LOCAL_DIR}/${name}`, { text, local: true });
}

function planScripts(plan: Plan, site: Site, skill: string, dir: string): void {
  // By way of the root, so that both agents' launchers are the same file.
  const wayTo = (to: string): string =>
    `${relative(realDir(site, dir), site.root)}/${relative(site.root, realDir(site, to))}`.replaceAll(
      "\\",
      "/",
    );
  for (const [name, text] of committedScripts(skill, `${wayTo(SHARED_DIR)}/delegate.mjs`)) {
    plan.set(`${dir}/${name}`, { text, executable: text.startsWith("#!") });
  }
  const local = wayTo(LOCAL_DIR);
  for (const [name, { entry }] of scriptsOf(skill)) {
    if (selfForm() === "compiled") {
      plan.set(`${dir}/${name}${EXE}`, { program: Deno.execPath(), local: true });
    } else {
      const text = launcherText(`${local}/${entry}.mjs`, [`${local}/deno${EXE}`]);
      plan.set(`${dir}/${name}`, { text, executable: true, local: true });
    }
  }
}

/** Everything that `skills` need at a site, each file after those that it relies on. */
export function planFiles(site: Site, skills: string[], payload: Payload): Plan {
  const plan: Plan = new Map();
  planShared(plan, payload);
  const seen = new Set<string>();
  for (const skill of skills) {
    for (const dir of SKILL_DIRS.map((parent) => `${parent}/${skill}`)) {
      // People link one agent's folder to the other's.
      const real = realDir(site, dir);
      if (seen.has(real)) continue;
      seen.add(real);
      planScripts(plan, site, skill, `${dir}/scripts`);
      const markers = markerFiles(scriptsOf(skill).some(([, { shim }]) => shim === "mjs"));
      for (const [path, text] of Object.entries({ ...payload.skills[skill], ...markers })) {
        if (!plan.has(`${dir}/${path}`)) plan.set(`${dir}/${path}`, { text });
      }
    }
  }
  return plan;
}
