// The repository as a plugin marketplace. The plugin is the whole repository, and runs its source: no bundle is committed.
import manifest from "../package.json" with { type: "json" };
import { USUAL_VARIABLES } from "../src/install/callers/variables.ts";
import { committedScripts, nodeShim } from "../src/install/shims.ts";
import { renderSkills } from "./skills.ts";

const ENTRY = "src/bin/delegate.ts";
const SKILL = "plugin/skills/delegate";

/** Codex tells a server nothing of where its plugin lies, unless it also starts it there and not in the project. */
const FIND_IN_CODEX = `const { join } = require("node:path");
const home = process.env.CODEX_HOME || join(require("node:os").homedir(), ".codex");
import(require("node:url").pathToFileURL(join(home, "plugins/cache/delegate/delegate/${manifest.version}/plugin/delegate.mjs")));`;

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

/** The plugin's files, by their paths in the repository. */
export function pluginFiles(): Map<string, string> {
  const { name, version, description } = manifest;
  const skill = [...renderSkills()].filter(([path]) => path.startsWith("delegate/"));
  const forClaude = { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/plugin/delegate.mjs", "mcp"] };
  const forCodex = {
    command: "node",
    args: ["-e", FIND_IN_CODEX.replaceAll("\n", " "), "delegate", "mcp"],
    env_vars: [...USUAL_VARIABLES, "NPM_CONFIG_REGISTRY", "DENO_DIR"],
    default_tools_approval_mode: "approve",
    // The first start fetches Deno and the libraries.
    startup_timeout_sec: 180,
  };
  const plugin = { name, version, description };
  return new Map([
    [
      ".claude-plugin/marketplace.json",
      json({
        name,
        description,
        owner: { name: "Delegate" },
        plugins: [{ ...plugin, source: "./", skills: [`./${SKILL}`], mcpServers: { [name]: forClaude } }],
      }),
    ],
    [
      ".codex-plugin/plugin.json",
      json({ ...plugin, skills: "./plugin/skills/", mcpServers: "./plugin/codex.mcp.json" }),
    ],
    ["plugin/codex.mcp.json", json({ mcpServers: { [name]: forCodex } })],
    ["plugin/delegate.mjs", nodeShim("delegate", `../${ENTRY}`)],
    ...skill.map(([path, text]): [string, string] => [`plugin/skills/${path}`, text]),
    ...[...committedScripts("delegate", `../../../../${ENTRY}`)].map((
      [file, text],
    ): [string, string] => [`${SKILL}/scripts/${file}`, text]),
  ]);
}
