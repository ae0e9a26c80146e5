/** A name that callers run from a skill's `scripts/` folder. */
export interface Script {
  /** The file in src/bin that serves it. Several names may share one, and be told apart by `scriptName`. */
  entry: string;
  /** For the `delegate` entry: the subcommand that the name stands for, such as `["pane", "spawn"]`. */
  command?: string[];
  /** The kind of committed file that stands beside the executable. */
  shim: "sh" | "mjs";
  /** The skills that carry it. */
  skills: RegExp;
}

const GENERIC = /^delegate-(chore|implement|explore|review|htmldoc|imagegen|x-research)$/;

function protocolScripts(entry: string, skills: RegExp, ...names: string[]): Record<string, Script> {
  return Object.fromEntries(names.map((name) => [name, { entry, shim: "sh", skills }]));
}

function paneScript(...command: string[]): Script {
  return { entry: "delegate", command: ["pane", ...command], shim: "sh", skills: /^tmux-ai$/ };
}

/** Every script by its name without an extension. Build, install and `delegate` all read this table. */
export const scripts: Record<string, Script> = {
  delegate: { entry: "delegate", shim: "sh", skills: /^delegate(-chore)?$/ },
  "delegate-env": { entry: "delegate", command: ["env"], shim: "sh", skills: /^codex-orchestration$/ },
  config: { entry: "delegate", command: ["_config"], shim: "mjs", skills: /^delegate-setup$/ },
  relay: { entry: "relay", shim: "mjs", skills: /-delegate$/ },
  ...protocolScripts("run", GENERIC, "run"),
  ...protocolScripts("run", /^delegate-imagegen$/, "run-imagegen"),
  ...protocolScripts("run", /^delegate-x-research$/, "run-x-research"),
  ...protocolScripts(
    "prepare",
    GENERIC,
    "prepare",
    "build-request",
    "build-response",
    "resolve-model",
    "check-delegate-chain",
  ),
  ...protocolScripts("prepare", /^delegate-imagegen$/, "prepare-imagegen"),
  ...protocolScripts("dispatch", GENERIC, "dispatch"),
  ...protocolScripts("dispatch", /^delegate-imagegen$/, "delegate-imagegen-codex"),
  ...protocolScripts("dispatch", /^delegate-x-research$/, "delegate-x-research-grok"),
  ...protocolScripts("read-response", GENERIC, "read-response", "read-request"),
  ...protocolScripts("read-json", GENERIC, "read-json"),
  pane: paneScript(),
  // These take no options of ours: every argument is text, or tmux's.
  ...Object.fromEntries(
    ["spawn", "send", "watch", "wait-ready", "read"].map((name) => [name, paneScript(name, "--")]),
  ),
};

/** The scripts that a skill carries. */
export function scriptsOf(skill: string): [name: string, script: Script][] {
  return Object.entries(scripts).filter(([, { skills }]) => skills.test(skill));
}
