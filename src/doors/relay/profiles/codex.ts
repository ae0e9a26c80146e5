import type { Agent } from "../../../mod.ts";
import { cleanEnvFields } from "../fields.ts";
import {
  allowFlags,
  cleanEnvFlags,
  effortFlag,
  modelFlag,
  optionFlag,
  readOnlyFlag,
  resumeFlags,
} from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function codexProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      effort: effortFlag(agent),
      ...resumeFlags(agent),
      "read-only": readOnlyFlag,
      sandbox: optionFlag(
        agent,
        "sandbox",
        "read-only, workspace-write (default) or, with the user's explicit consent, danger-full-access.",
        "MODE",
      ),
      "skip-git-repo-check": { help: "Run outside a git repository." },
      ...cleanEnvFlags,
      ...allowFlags,
    },
    options: (flags) => ({ requireRepo: !flags["skip-git-repo-check"] }),
    keepAccess: true,
    sessionName: "thread",
    fields: (view) => ({
      codexVersion: view.version,
      threadId: view.transcript.sessionId ?? null,
      sandbox: view.transcript.details.sandbox ?? null,
      effort: view.request.worker.effort ?? null,
      resumeLast: Boolean(view.asked.resumeLast),
      session: view.asked.session ?? null,
      ...cleanEnvFields(view),
    }),
  };
}
