import { UserError } from "../../system/errors.ts";
import {
  commonFields,
  firstNumber,
  firstText,
  modelFlag,
  nameFlag,
  noteTool,
  option,
  readOnlyFlag,
  resumeFlags,
  sum,
  usageOf,
} from "../shared/common.ts";
import { classify, failure } from "../failures.ts";
import { checkConfinement, confinement, isConfined } from "./access.ts";
import type { Agent, Settings, Transcript, WorkerEvent } from "../types.ts";

function agentOf({ access, relayFlags }: Settings): string {
  return firstText(relayFlags?.agent) ?? (relayFlags && access === "read" ? "plan" : "build");
}

function readStep({ tokens, cost, reason }: WorkerEvent, transcript: Transcript): void {
  const { usage } = transcript;
  const input = sum(tokens?.input, tokens?.cache?.read, tokens?.cache?.write);
  const output = sum(tokens?.output, tokens?.reasoning);
  transcript.usage = usageOf({
    input: sum(usage?.inputTokens, input),
    cached: sum(usage?.cachedInputTokens, tokens?.cache?.read),
    output: sum(usage?.outputTokens, output),
    cost: sum(usage?.costUsd, cost),
  });
  transcript.liveTokens = sum(input, output) ?? undefined;
  transcript.turns = (transcript.turns ?? 0) + 1;
  transcript.native.reason = reason;
}

function costOf({ usage }: Transcript): number | null {
  return typeof usage?.costUsd === "number" ? Number(usage.costUsd.toFixed(6)) : null;
}

/** OpenCode. */
export const opencode: Agent = {
  key: "opencode",
  title: "OpenCode",
  binary: "opencode",
  install: "npm install -g opencode-ai",
  login: "opencode auth login",
  installDirs: [".opencode/bin"],
  flags: {
    model: { ...modelFlag("@"), help: "The model, as provider/model. Required unless resuming." },
    variant: {
      ...nameFlag("NAME", "._:/-", "The provider's reasoning effort, such as high."),
      means: "effort",
    },
    ...resumeFlags,
    agent: {
      ...nameFlag("NAME", "._:/ -", "OpenCode's agent; default build. plan only reads."),
      access: { plan: "read" },
    },
    "read-only": readOnlyFlag,
    auto: { help: "Approve whatever OpenCode's config does not deny. The default." },
    "no-auto": { help: "Refuse what would need approval, which ends the run." },
    pure: { help: "Load no plugins." },
  },
  support: { readOnly: "deny rules", sandbox: null, usage: "tokens and cost", ranVersion: "1.19.5" },
  laneModel: { pattern: /^[^/]+\/./, rule: "must be provider/model" },
  probeFirst: true,

  check(settings) {
    const { model, session, resumeLast, relayFlags } = settings;
    if (relayFlags && !model && !session && !resumeLast) {
      throw new UserError("--model is required for a new run: pass provider/model, from `opencode models`");
    }
    checkConfinement(settings);
  },

  launch(settings, { brief }) {
    const { relayFlags } = settings;
    return {
      args: [
        ...["run", "--format", "json"],
        ...option("--pure", relayFlags?.pure),
        ...option("--session", settings.session),
        ...option("--continue", settings.resumeLast),
        ...["--agent", agentOf(settings)],
        ...option("--model", settings.model),
        ...option("--variant", settings.effort),
        ...option("--auto", !isConfined(settings) && !relayFlags?.["no-auto"]),
        // Without a title it asks a model for one.
        ...relayFlags ? [] : ["--title", "Delegated task"],
      ],
      stdin: brief,
      ...confinement(settings, agentOf(settings)),
    };
  },

  interactive: {
    launch(settings) {
      if (settings.effort) throw new UserError("OpenCode's interface takes no effort: drop the @ suffix");
      return {
        args: [
          "--agent",
          "build",
          ...option("--model", settings.model),
          ...option("--auto", !isConfined(settings)),
        ],
        ...confinement(settings, "build", true),
      };
    },
    ready: /Ask anything/,
  },

  markers: {
    every: ['"text"', '"step_finish"', '"error"'],
    repeated: ['"session'],
    activity: ['"step_start"', '"tool_use"'],
  },

  read(event, transcript, { relayFlags }) {
    const { type, part, error } = event;
    const { native } = transcript;
    transcript.sessionId = firstText(event.sessionID, event.session_id, transcript.sessionId);
    if (type === "text" && part?.type === "text") {
      // A relay's message has always held the earlier remarks too.
      if (!native.texts || !relayFlags && part.messageID !== native.messageId) native.texts = new Map();
      native.messageId = part.messageID;
      native.texts.set(part.id ?? native.texts.size, firstText(part.text) ?? "");
    } else if (type === "tool_use") {
      noteTool(transcript, part?.tool);
      native.rejected = /rejected permission/.test(part?.state?.error) ? part.tool : native.rejected;
      if (
        /rejected permission|specified a rule|unavailable tool/.test(
          part?.state?.error ?? part?.state?.input?.error,
        )
      ) {
        transcript.deniedTools.push(firstText(part.state.input?.tool, part.tool) ?? "a tool");
      }
    } else if (type === "step_finish") readStep(part ?? {}, transcript);
    else if (type === "error") {
      const message = firstText(error?.data?.message, error?.name) ?? "OpenCode reported an error";
      transcript.failure ??= classify(message, firstNumber(error?.data?.statusCode));
    }
  },

  conclude(transcript, { succeeded }) {
    const { texts, reason, rejected } = transcript.native;
    transcript.message = [...texts?.values() ?? []].join("").trim();
    if (succeeded && rejected && reason === "tool-calls") {
      transcript.failure ??= failure(
        "worker_error",
        `OpenCode ended early: its ${rejected} call needed approval`,
      );
    }
  },

  relay: {
    fields: (view) => ({
      ...commonFields("opencode", "opencodeVersion", view),
      agent: agentOf(view.settings),
      variant: view.settings.effort ?? null,
      auto: !view.flags["no-auto"],
      cost: costOf(view.transcript),
    }),
    summary: ({ transcript }) => ({
      after: costOf(transcript) === null ? [] : [`cost: $${costOf(transcript)}`],
    }),
  },
};
