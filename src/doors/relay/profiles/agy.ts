import type { Agent } from "../../../mod.ts";
import { formatDuration, parseDuration } from "../../../system/duration.ts";
import { DelegateError } from "../../../system/errors.ts";
import { commonFields } from "../fields.ts";
import {
  addDirFlag,
  effortFlag,
  fullAccessFlag,
  modelFlag,
  optionFlag,
  readOnlyFlag,
  resumeLastFlag,
  sessionFlag,
} from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

const PRINT_TIMEOUT = "30m";

export function agyProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      effort: effortFlag(agent),
      conversation: sessionFlag(agent),
      "resume-last": resumeLastFlag,
      project: optionFlag(agent, "project", "Work in this Antigravity project.", "ID"),
      "new-project": { help: "Work in a new project, as a new run does by default." },
      "read-only": readOnlyFlag,
      "dangerously-skip-permissions": fullAccessFlag("Approve every tool call"),
      sandbox: optionFlag(agent, "terminalSandbox", "Turn on its terminal sandbox."),
      "print-timeout": optionFlag(
        agent,
        "printTimeout",
        `Its own time limit. Default ${PRINT_TIMEOUT}; --timeout is then 1m more.`,
        "DUR",
      ),
      "add-dir": addDirFlag(agent),
    },
    options: () => ({ printTimeout: PRINT_TIMEOUT }),
    check({ session, resumeLast }, flags) {
      if ([flags.project, flags["new-project"], session || resumeLast].filter(Boolean).length < 2) return;
      throw new DelegateError("--project, --new-project and a resume are mutually exclusive: pass only one");
    },
    timeout: (flags) =>
      formatDuration(
        parseDuration(String(flags["print-timeout"] ?? PRINT_TIMEOUT), "--print-timeout") + 60_000,
      ),
    versionProbe: "optional",
    sessionName: "conversation",
    fields: (view) => ({
      ...commonFields("agy", "agyVersion", view),
      effort: view.request.worker.effort ?? null,
      project: view.options.project ?? null,
      sandbox: Boolean(view.options.terminalSandbox),
      dangerouslySkipPermissions: view.request.access === "full",
      conversationId: view.transcript.sessionId ?? null,
      projectId: view.transcript.details.projectId ?? null,
      readOnlyViolation: null,
      logPath: view.transcript.details.logPath ?? null,
    }),
  };
}
