import { readJson } from "../system/files.ts";
import { join } from "../system/path.ts";
import { askAtHome } from "./shared/account.ts";
import {
  fileToolsOnly,
  firstText,
  modelFlag,
  objectsIn,
  option,
  readOnlyFlag,
  resumeFlags,
  sum,
  usageOf,
} from "./shared/common.ts";
import { failure, unknownModel } from "./failures.ts";
import type { Access, Agent, Transcript } from "./types.ts";

// Its sandbox makes every edit ask for approval, which a headless run cannot give.
const MODES: Record<Access, string> = { read: "auto", write: "accept-edits", full: "dangerous" };

function readExport(path: string, transcript: Transcript): void {
  const exported = readJson(path);
  if (!exported) return;
  const steps = objectsIn(exported.steps);
  const total = (name: string): number | null =>
    sum(exported.final_metrics?.[`total_${name}_tokens`]) ??
      steps.reduce<number | null>((so, step) => sum(so, step.metrics?.[`${name}_tokens`]), null);
  transcript.sessionId = firstText(exported.session_id, exported.session?.id);
  transcript.turns = steps.length;
  transcript.toolCalls = steps.flatMap((step) => objectsIn(step.tool_calls)).length;
  transcript.usage = usageOf({
    input: total("prompt"),
    cached: total("cached"),
    output: total("completion"),
  });
}

/** Cognition's Devin CLI. It prints text, and exports the rest to a file. */
export const devin: Agent = {
  key: "devin",
  title: "Devin",
  binary: "devin",
  install: "curl -fsSL https://cli.devin.ai/install.sh | bash",
  login: "devin auth login",
  account: () => ({ credentials: [], otherwise: askAtHome("auth", "status") }),
  flags: { model: modelFlag(), ...resumeFlags, "read-only": readOnlyFlag },
  support: {
    readOnly: "its permission mode, and the tripwire",
    sandbox: null,
    usage: "tokens",
    ranVersion: null,
  },
  mayStartAfresh: true,
  probeFirst: true,
  cumulative: ["inputTokens", "cachedInputTokens", "outputTokens"],

  launch({ access, model, session, resumeLast }, { brief, briefPath, privateDir }) {
    return {
      args: [
        ...["-p", "--prompt-file", briefPath, "--export", join(privateDir, "export.json")],
        ...["--permission-mode", MODES[access], "--respect-workspace-trust", "false"],
        // Its daemon could go on working after we have stopped the client.
        ...["--process-model", "in-process"],
        ...option("--model", model),
        ...option("--resume", session),
        ...option("--continue", resumeLast),
      ],
      env: { DEVIN_SANDBOX: undefined },
      files: access === "full"
        ? undefined
        : { "brief.txt": `${brief}\nYou have no shell: a command would end this run.\n` },
      // A user's own allow rules can give `auto` a shell, so reading is left to the tripwire.
      ...access === "write"
        ? fileToolsOnly("Devin", "only full access gives Devin a shell")
        : { enforcedBy: null },
    };
  },

  markers: { every: [] },
  read() {},

  conclude(transcript, { stdout, stderr, context }) {
    transcript.message = stdout().trim();
    readExport(join(context.privateDir, "export.json"), transcript);
    if (stderr.includes("rejected a tool call that requires confirmation")) {
      transcript.deniedTools.push("a command");
    }
    const refused = /Unknown model: '(.{0,200})'\s+Available:([^]*)/.exec(stderr);
    if (!refused) return;
    transcript.failure = refused[2].trim() ? unknownModel(refused[1], refused[2].split("\n")) : failure(
      "model_catalog_unavailable",
      `Devin could not load its list of models, so it refused ${refused[1]}`,
    );
  },
};
