import type { Agent } from "../../../mod.ts";
import { commonFields } from "../fields.ts";
import { addDirFlag, modelFlag, optionFlag, resumeLastFlag, sessionFlag } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function qoderProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      "context-window": optionFlag(
        agent,
        "contextWindow",
        "The context size in tokens, where the model offers a choice.",
        "N",
      ),
      resume: sessionFlag(agent),
      "resume-last": resumeLastFlag,
      "permission-mode": optionFlag(
        agent,
        "permissionMode",
        "auto (default), plan (read only), default, accept_edits, dont_ask or bypass_permissions.",
        "MODE",
      ),
      "add-dir": addDirFlag(agent),
    },
    options: () => ({ planMode: true }),
    timeout: "30m",
    fields(view) {
      const { options, transcript: { model, details } } = view;
      return {
        ...commonFields("qoder", "qoderVersion", view),
        contextWindow: options.contextWindow ?? null,
        permissionMode: details.askedMode ?? null,
        actualModel: model ?? null,
        actualPermissionMode: details.permissionMode ?? null,
        resultSubtype: details.result?.subtype ?? null,
        qoderErrors: details.errors ?? [],
        permissionDenials: details.denials ?? [],
      };
    },
  };
}
