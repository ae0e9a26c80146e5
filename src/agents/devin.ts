import { join } from "../system/path.ts";
import { tryReadJson } from "../system/readable.ts";
import type { Reader, WorkerEvent } from "./events.ts";
import { type Failure, failure, unknownModel } from "./failures.ts";
import { askAtHome } from "./shared/account.ts";
import { option } from "./shared/args.ts";
import { fileToolsOnly } from "./shared/file_tools.ts";
import { denied, failed, message, usageOf } from "./shared/make_event.ts";
import { modelRule, SESSION_RULE } from "./shared/value_rules.ts";
import { firstText, objectsIn, sum } from "./shared/values.ts";
import { xdgPath } from "./shared/footprint.ts";
import type { Access, Agent } from "./types.ts";

// Its sandbox makes every edit ask for approval, which a headless run cannot give.
const MODES: Record<Access, string> = { read: "auto", write: "accept-edits", full: "dangerous" };

function readExport(path: string): WorkerEvent[] {
  const exported = tryReadJson(path);
  if (!exported) return [];
  const steps = objectsIn(exported.steps);
  const total = (name: string): number | null =>
    sum(exported.final_metrics?.[`total_${name}_tokens`]) ??
      steps.reduce<number | null>((so, step) => sum(so, step.metrics?.[`${name}_tokens`]), null);
  return [
    { type: "session", id: firstText(exported.session_id, exported.session?.id) },
    {
      type: "usage",
      turns: steps.length,
      toolCalls: steps.flatMap((step) => objectsIn(step.tool_calls)).length,
      usage: usageOf({ input: total("prompt"), cached: total("cached"), output: total("completion") }),
    },
  ];
}

function refusedModel(stderr: string): Failure | undefined {
  const [, model, listed] = /Unknown model: '(.{0,200})'\s+Available:([^]*)/.exec(stderr) ?? [];
  if (model === undefined) return undefined;
  return listed.trim()
    ? unknownModel(model, listed.split("\n"))
    : failure("model_catalog_unavailable", `Devin could not load its list of models, so it refused ${model}`);
}

function reader(): Reader {
  return {
    namesOf: () => [],
    end: ({ stdout, stderr, context }) => [
      message(stdout().trim()),
      ...readExport(join(context.privateDir, "export.json")),
      ...stderr.includes("rejected a tool call that requires confirmation") ? [denied("a command")] : [],
      ...failed(refusedModel(stderr)),
    ],
  };
}

/** Cognition's Devin CLI. It prints text, and exports the rest to a file. */
export const devin: Agent = {
  key: "devin",
  title: "Devin",
  binary: "devin",
  install: "curl -fsSL https://cli.devin.ai/install.sh | bash",
  login: "devin auth login",
  account: () => ({ credentials: [], otherwise: askAtHome("auth", "status") }),
  testedVersion: null,
  capabilities: {
    model: modelRule(),
    session: SESSION_RULE,
    readOnly: "its permission mode, and the tripwire",
    sandbox: null,
    usage: "tokens",
    mayStartAfresh: true,
    cumulative: ["inputTokens", "cachedInputTokens", "outputTokens"],
  },

  footprint: (settings) => ({
    state: [xdgPath(settings, "DATA", "devin")],
    credentials: [xdgPath(settings, "CONFIG", "devin")],
    variables: ["DEVIN_API_KEY", "WINDSURF_API_KEY"],
  }),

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

  reader,
};
