import type { Agent } from "../../../mod.ts";
import { cleanEnvFields, commonFields } from "../fields.ts";
import {
  cleanEnvFlags,
  effortFlag,
  maxTurnsFlag,
  modelFlag,
  optionFlag,
  readOnlyFlag,
  resumeLastFlag,
  sessionFlag,
} from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function commandcodeProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      effort: effortFlag(agent),
      "max-turns": maxTurnsFlag,
      session: sessionFlag(agent),
      "continue-last": resumeLastFlag,
      "read-only": readOnlyFlag,
      "tools-all": optionFlag(
        agent,
        "allTools",
        "Add the tools that a headless run withholds. Not in a read-only run.",
      ),
      ...cleanEnvFlags,
    },
    fields(view) {
      const { asked, request, options, transcript: { details: { result } } } = view;
      const reading = request.access === "read";
      return {
        ...commonFields("commandcode", "commandCodeVersion", view),
        ...cleanEnvFields(view),
        autonomy: reading ? "plan (write/edit/shell withheld)" : "--yolo (all permissions bypassed)",
        toolsAll: !reading && Boolean(options.allTools),
        effort: request.worker.effort ?? null,
        maxTurns: request.maxTurns ?? null,
        session: asked.session ?? null,
        continueLast: Boolean(asked.resumeLast),
        resultLine: result ? "complete" : "absent",
        resultSubtype: result?.subtype ?? null,
        stopReason: result?.stopReason ?? null,
        durationMs: result?.durationMs ?? null,
        readOnlyViolation: null,
      };
    },
  };
}
