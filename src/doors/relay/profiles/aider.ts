import type { Agent } from "../../../mod.ts";
import { commonFields } from "../fields.ts";
import { modelFlag, optionFlag, readOnlyFlag, resumeLastFlag } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";

export function aiderProfile(agent: Agent): RelayProfile {
  return {
    agent,
    flags: {
      model: modelFlag(agent),
      "api-base": optionFlag(agent, "apiBase", "An OpenAI-compatible endpoint.", "URL"),
      "edit-format": optionFlag(agent, "editFormat", "Such as diff, whole or udiff.", "FORMAT"),
      architect: optionFlag(agent, "architect", "Plan with one model and edit with another."),
      file: optionFlag(agent, "editFiles", "A file to edit, from --cd. Repeatable.", "PATH"),
      read: optionFlag(agent, "readFiles", "A file to read, from --cd. Repeatable.", "PATH"),
      "subtree-only": optionFlag(agent, "subtreeOnly", "Consider only the files under --cd."),
      "read-only": readOnlyFlag,
      "resume-last": {
        ...resumeLastFlag,
        help: "Restore the repository's chat history; send only what is new.",
      },
      "history-file": optionFlag(
        agent,
        "historyFile",
        "Keep the chat history in this file, from --cd.",
        "PATH",
      ),
    },
    options: () => ({ keepHistory: true }),
    timeout: "30m",
    fields: (view) => ({
      ...commonFields("aider", "aiderVersion", view),
      editFormat: view.options.architect ? "architect" : view.options.editFormat ?? null,
    }),
  };
}
