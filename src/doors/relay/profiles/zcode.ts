import type { Agent } from "../../../mod.ts";
import { join } from "../../../system/path.ts";
import { commonFields } from "../fields.ts";
import { optionFlag, readOnlyFlag, resumeFlags } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function zcodeProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      mode: optionFlag(agent, "permissionMode", "yolo (default) or plan (read only).", "MODE"),
      "disallowed-tools": optionFlag(
        agent,
        "disallowedTools",
        "Keep these tools from the worker, such as Write,Bash.",
        "LIST",
      ),
      "zcode-path": {
        ...optionFlag(
          agent,
          "program",
          "The CLI. Default: $ZCODE_CLI, then PATH, then the desktop app.",
          "FILE",
        ),
        isCallersPath: true,
      },
    },
    fields(view) {
      const { asked, options, transcript: { details }, outDir } = view;
      return {
        ...commonFields("zcode", "zcodeVersion", view),
        mode: details.mode ?? null,
        disallowedTools: options.disallowedTools ?? null,
        session: asked.session ?? null,
        zcodeSource: details.cli?.source ?? null,
        zcodePath: details.cli?.path ?? null,
        contextWindow: details.contextWindow ?? null,
        outputPath: join(outDir, "events.jsonl"),
        readOnlyViolation: null,
      };
    },
  };
}
